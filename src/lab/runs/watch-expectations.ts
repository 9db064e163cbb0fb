// Shows an ExpectationCheck the motion of a run: its moments, and every stretch between two impacts, edits or jumps.
import { LegBounds } from '../../core/dynamics/mechanism.js';
import { Motion } from '../../core/basics/physics/body-motion.js';
import type { World } from '../../core/engine/world.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import { secondsOf, TICK_SECONDS } from '../../core/basics/time.js';
import { pendulumStateAt } from '../../core/dynamics/bodies/pendulum-state.js';
import { cartStatesOf } from '../../core/engine/report-world-state.js';
import { readingsOfPendulum } from '../../core/engine/reports/pendulum-readings.js';
import type { BandMeter, Point, Stretch } from '../../core/scenario/expect/track-bounds-over-time.js';
import type { ExpectationCheck, Moment } from '../../core/scenario/expect/check.js';

/** A stretch ends so far short of a jump, so that its end has the rate of its own side. */
const BESIDE_A_JUMP_SECONDS = 1e-15;

const blankPoint = (): Point => ({ seconds: NaN, value: NaN, rate: NaN });

/** One serves every look, since each meter takes one in each tick. */
class SlotStretch implements Stretch {
  slot = 0;
  baseSeconds = NaN;
  acceleration = NaN;
  pace = NaN;
  readonly start = blankPoint();
  readonly end = blankPoint();
  private readonly motion = new Motion();

  constructor(private readonly world: World) {}

  between(startSeconds: number, endSeconds: number): this {
    this.at(startSeconds, this.start);
    this.at(endSeconds, this.end);
    return this;
  }

  at(seconds: number, out = blankPoint()): Point {
    const { angle, velocity } = this.world.bodies.coordinateAt(this.slot, seconds, this.motion);
    out.seconds = seconds;
    out.value = angle + 0;
    out.rate = velocity;
    return out;
  }
}

export class MotionWatch implements Moment {
  private readonly stretch: SlotStretch;
  private readonly bounds = new LegBounds();
  private seenTick = 0;
  private seenSeconds = 0;

  constructor(
    private readonly world: World,
    private readonly check: ExpectationCheck,
  ) {
    this.stretch = new SlotStretch(world);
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
    this.seenTick = tick;
    this.seenSeconds = untilSeconds;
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
    const { stretch } = this;
    const mechanism = bodies.mechanismOf(slot);
    stretch.slot = slot;
    stretch.baseSeconds = baseSeconds;
    stretch.acceleration = mechanism.bound(slot, this.bounds).ownAcceleration;
    stretch.pace = mechanism.pace(slot, TICK_SECONDS);
    let startSeconds = fromSeconds;
    for (const seconds of bodies.assemblyOf(slot)?.jumpSeconds() ?? []) {
      if (seconds < fromSeconds || seconds > toSeconds) continue;
      meter.see(stretch.between(startSeconds, Math.max(startSeconds, seconds - BESIDE_A_JUMP_SECONDS)));
      startSeconds = Math.min(toSeconds, seconds + BESIDE_A_JUMP_SECONDS);
    }
    meter.see(stretch.between(startSeconds, toSeconds));
  }

  private slotOf(id: BodyId): number | undefined {
    const { bodies } = this.world;
    return typeof id === 'string' ? bodies.carriageOf(id) : bodies.slotOf(id);
  }
}
