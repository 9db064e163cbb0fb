// Samples each leg of an assembly as it ends, and once between each of its reversals and the next.
import type { Bodies } from '../../../core/dynamics/bodies/bodies.js';
import type { Assembly } from '../../../core/dynamics/mechanism.js';
import { Motion } from '../../../core/basics/physics/body-motion.js';
import type { MotionSample } from '../../../core/model/swing-types.js';
import { TICKS_PER_SECOND } from '../../../core/basics/time.js';
import { isMoving, type Arc, sliverOfReversal } from './roots-between-samples.js';
import type { SampleReader } from './reversals-from-samples.js';

/** Times this close are one instant, counted from different ticks. */
const SAME_INSTANT_SECONDS = 1e-9;

export class LegSampler {
  private readonly motion = new Motion();
  /** Of the leg in hand. */
  private tickTime = NaN;
  /** A string snaps in it, or meets a peg, so no bound on the acceleration holds throughout. */
  private hasJumps = false;

  constructor(
    private readonly bodies: Bodies,
    private readonly reader: SampleReader,
  ) {}

  /** From the latest sample, until that moment of the present leg. */
  sample(assembly: Assembly, untilSeconds: number): void {
    const { bodies, reader } = this;
    const { slots } = assembly;
    const startSeconds = bodies.startSeconds[slots[0]];
    const endSeconds = bodies.endSeconds[slots[0]];
    if (untilSeconds <= startSeconds) return;
    this.tickTime = bodies.tick / TICKS_PER_SECOND;
    this.hasJumps = assembly.jumpSeconds().length > 0;
    const time = this.tickTime + untilSeconds;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      // Only pendulums have samples.
      if (!reader.hasBegun(slot)) continue;
      const latestTime = reader.latestTimeOf(slot);
      const isAtStart = latestTime < this.tickTime + startSeconds + SAME_INSTANT_SECONDS;
      if (isAtStart && bodies.velocity[slot] !== reader.latestVelocityOf(slot)) {
        reader.noteImpact(slot, latestTime);
        reader.add(slot, latestTime, bodies.angle[slot], bodies.velocity[slot]);
      }
      if (endSeconds <= startSeconds || bodies.topSpeed[slot] === 0) reader.add(slot, time, bodies.angle[slot], 0);
      else if (untilSeconds >= endSeconds) this.reach(slot, time, bodies.endAngle[slot], bodies.endVelocity[slot]);
      else this.reachMoment(slot, time);
    }
  }

  /** Between two samples of the leg in hand. */
  arcBetween(slot: number, before: MotionSample, after: MotionSample, impactTime: number): Arc {
    if (impactTime <= after.time) return { before, end: before, hasImpact: true, at: () => before };
    const at = (time: number): MotionSample => {
      const { angle, velocity } = this.bodies.motionAt(slot, time - this.tickTime, this.motion);
      return { time, angle, angularVelocity: velocity };
    };
    const arc = { before, end: after, hasImpact: false, at };
    const hasCorner =
      before.angularVelocity * after.angularVelocity <= 0 && (this.hasJumps || this.bodies.assemblyOf(slot)?.canStick);
    return hasCorner ? sliverOfReversal(arc) : arc;
  }

  private reachMoment(slot: number, time: number): void {
    const { angle, velocity } = this.bodies.motionAt(slot, time - this.tickTime, this.motion);
    this.reach(slot, time, angle, velocity);
  }

  /** Adds that sample, after any that are needed on the way. */
  private reach(slot: number, time: number, angle: number, velocity: number): void {
    const { bodies, reader } = this;
    const latestTime = reader.latestTimeOf(slot);
    const mayStop =
      this.hasJumps ||
      Math.abs(reader.latestVelocityOf(slot) + velocity) <= bodies.topAcceleration[slot] * (time - latestTime);
    const moments =
      mayStop && isMoving(bodies.topSpeed[slot]) ? bodies.assemblyOf(slot)?.reversalSeconds(slot) : undefined;
    const times = moments
      ?.map((seconds) => this.tickTime + seconds)
      .filter((each) => each >= latestTime && each <= time);
    times?.slice(1).forEach((next, index) => {
      const between = (times[index] + next) / 2;
      const motion = bodies.motionAt(slot, between - this.tickTime, this.motion);
      reader.add(slot, between, motion.angle, motion.velocity);
    });
    reader.add(slot, time, angle, velocity);
  }
}
