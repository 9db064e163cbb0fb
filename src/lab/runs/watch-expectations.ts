// Shows an ExpectationCheck the motion of a run: its moments, and every stretch between two impacts, edits or jumps.
import { LegBounds } from '../../core/dynamics/mechanism.js';
import { Motion } from '../../core/basics/physics/body-motion.js';
import type { World } from '../../core/engine/world.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import { secondsOf, TICK_SECONDS } from '../../core/basics/time.js';
import { pendulumStateAt } from '../../core/dynamics/bodies/pendulum-state.js';
import { cartStatesOf } from '../../core/engine/report-world-state.js';
import { readingsOfPendulum } from '../../core/engine/reports/pendulum-readings.js';
import type { BandMeter, Point } from '../../core/scenario/expect/track-bounds-over-time.js';
import type { ExpectationCheck, Moment } from '../../core/scenario/expect/check.js';

/** A stretch ends so far short of a jump, so that its end has the rate of its own side. */
const BESIDE_A_JUMP_SECONDS = 1e-15;

export class MotionWatch implements Moment {
  private readonly motion = new Motion();
  private readonly bounds = new LegBounds();
  private seenTick = 0;
  private seenSeconds = 0;

  constructor(
    private readonly world: World,
    private readonly check: ExpectationCheck,
  ) {
    if (check.hasSpans) world.pipeline.onFlown = (untilSeconds) => this.showFlight(untilSeconds);
  }

  motionOf(id: BodyId): ReturnType<Moment['motionOf']> {
    const { bodies, atSeconds } = this.world;
    const slot = this.slotOf(id);
    if (slot === undefined) return undefined;
    if (typeof id === 'string') return cartStatesOf(this.world).find((cart) => cart.id === id);
    const { angle, angularVelocity, x, y, length } = pendulumStateAt(bodies, slot, atSeconds);
    return { id, angle, angularVelocity, x, y, length, ...readingsOfPendulum(this.world, slot) };
  }

  showTo(meter: BandMeter): void {
    this.show(meter, this.world.atSeconds, this.world.atSeconds);
  }

  /** An event at the very end has no flight after it. */
  showEnd(): void {
    for (const meter of this.check.openMeters) this.showTo(meter);
  }

  private showFlight(untilSeconds: number): void {
    const { tick } = this.world.now;
    const fromSeconds = tick === this.seenTick ? this.seenSeconds : 0;
    if (untilSeconds <= fromSeconds) return;
    [this.seenTick, this.seenSeconds] = [tick, untilSeconds];
    for (const meter of this.check.openMeters) this.show(meter, fromSeconds, untilSeconds);
  }

  private show(meter: BandMeter, fromSeconds: number, toSeconds: number): void {
    const { bodies, now } = this.world;
    const baseSeconds = secondsOf({ tick: now.tick, thirds: 0 });
    const slot = this.slotOf(meter.id);
    if (slot === undefined) {
      meter.seeNothing(baseSeconds + fromSeconds, baseSeconds + toSeconds);
      return;
    }
    const mechanism = bodies.mechanismOf(slot);
    const at = (seconds: number): Point => {
      const { angle, velocity } = bodies.coordinateAt(slot, seconds, this.motion);
      return { seconds, value: angle + 0, rate: velocity };
    };
    const { ownAcceleration: acceleration } = mechanism.bound(slot, this.bounds);
    const pace = mechanism.pace(slot, TICK_SECONDS);
    const jumps = bodies.assemblyOf(slot)?.jumpSeconds() ?? [];
    let startSeconds = fromSeconds;
    const showUntil = (endSeconds: number): void =>
      meter.see({ baseSeconds, start: at(startSeconds), end: at(endSeconds), acceleration, pace, at });
    for (const seconds of jumps.filter((each) => each >= fromSeconds && each <= toSeconds)) {
      showUntil(Math.max(startSeconds, seconds - BESIDE_A_JUMP_SECONDS));
      startSeconds = Math.min(toSeconds, seconds + BESIDE_A_JUMP_SECONDS);
    }
    showUntil(toSeconds);
  }

  private slotOf(id: BodyId): number | undefined {
    const { bodies } = this.world;
    return typeof id === 'string' ? bodies.carriageOf(id) : bodies.slotOf(id);
  }
}
