import type { LoneForces } from '../../dynamics/simple/flight.js';
import { lengthened } from '../../model/packed-doubles.js';
import type { MotionSample } from '../../model/swings.js';
import { flownPath, type Path } from './paths.js';

/** From one sample to the next. It is reused, so that its numbers are never boxed. */
export class Leg {
  time = NaN;
  angle = NaN;
  velocity = NaN;
  endTime = NaN;
  endAngle = NaN;
  endVelocity = NaN;
  /** Of the first impact or event in it; otherwise Infinity. */
  impactTime = NaN;

  get before(): MotionSample {
    return { time: this.time, angle: this.angle, angularVelocity: this.velocity };
  }

  get after(): MotionSample {
    return { time: this.endTime, angle: this.endAngle, angularVelocity: this.endVelocity };
  }

  get hasImpact(): boolean {
    return this.impactTime <= this.endTime;
  }
}

/** `endAngle` is NaN if an impact ends the path. */
const FIELD = { time: 0, angle: 1, velocity: 2, endTime: 3, endAngle: 4, endVelocity: 5 } as const;
const FIELD_COUNT = 6;

/**
 * A few paths for each slot, by their place among that slot's. Nearly all are dropped unread, so those that can be flown
 * again from the slot's forces are kept as bare numbers, and become a `Path` only when asked for.
 */
export class KeptPaths {
  private numbers = new Float64Array(0);
  /** Three a slot; NaN in an assembly. */
  private forces = new Float64Array(0);
  /** Those that are more than their numbers. */
  private readonly built = new Map<number, Path>();

  constructor(private readonly placeCount: number) {}

  growTo(slotCount: number): void {
    this.numbers = lengthened(this.numbers, slotCount * this.placeCount * FIELD_COUNT);
    this.forces = lengthened(this.forces, slotCount * 3);
  }

  isLone(slot: number): boolean {
    return !Number.isNaN(this.forces[slot * 3]);
  }

  forcesOn(slot: number): LoneForces {
    const { forces } = this;
    return { stiffness: forces[slot * 3], damping: forces[slot * 3 + 1], drive: forces[slot * 3 + 2] };
  }

  /** For the paths to come. Those at `placesInUse` keep the forces that they had. */
  setForces(slot: number, forces: LoneForces | undefined, placesInUse: readonly number[]): void {
    for (const place of placesInUse) this.built.set(slot * this.placeCount + place, this.pathAt(slot, place));
    this.forces.set(forces ? [forces.stiffness, forces.damping, forces.drive] : [NaN], slot * 3);
  }

  /** With a `path`, that is kept in place of the leg. */
  keep(slot: number, place: number, leg: Leg, path: Path | undefined): void {
    const { numbers } = this;
    const index = slot * this.placeCount + place;
    const at = index * FIELD_COUNT;
    numbers[at + FIELD.time] = leg.time;
    numbers[at + FIELD.angle] = leg.angle;
    numbers[at + FIELD.velocity] = leg.velocity;
    numbers[at + FIELD.endTime] = Math.min(leg.impactTime, leg.endTime);
    numbers[at + FIELD.endAngle] = leg.hasImpact ? NaN : leg.endAngle;
    numbers[at + FIELD.endVelocity] = leg.endVelocity;
    if (path) this.built.set(index, path);
    else if (this.built.size > 0) this.built.delete(index);
  }

  /** A lone pendulum's, at once. */
  pathOf(slot: number, leg: Leg): Path {
    const end = { ...leg.after, time: Math.min(leg.impactTime, leg.endTime) };
    return flownPath(leg.before, end, leg.hasImpact, this.forcesOn(slot));
  }

  pathAt(slot: number, place: number): Path {
    const index = slot * this.placeCount + place;
    const built = this.built.get(index);
    if (built) return built;
    const [before, end] = [FIELD.time, FIELD.endTime].map((field) => {
      const at = index * FIELD_COUNT + field;
      return {
        time: this.numbers[at],
        angle: this.numbers[at + FIELD.angle],
        angularVelocity: this.numbers[at + FIELD.velocity],
      };
    });
    return flownPath(before, end, Number.isNaN(end.angle), this.forcesOn(slot));
  }
}
