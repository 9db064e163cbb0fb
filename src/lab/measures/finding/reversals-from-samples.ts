// Finds landmarks in samples of each pendulum's motion, between two of which it turns round at most once.
import { lengthened } from '../../../core/basics/containers/packed-doubles.js';
import { TURN_RAD } from '../../../core/basics/physics/unit-factors.js';
import type { MotionSample } from '../../../core/model/swing-types.js';
import { isMoving, type Arc, reversalOn, timeOfPassing, turnsOf } from './roots-between-samples.js';

const REST_SECONDS = 0.1;

/**
 * The latest sample, whose time is NaN before the first; the first impact or event since; the first sample's time; when
 * the bob last moved, if it is still now; the way that it last went, or 0; and the angle at which it last turned round.
 */
// prettier-ignore
const STATE = {
  time: 0, angle: 1, velocity: 2, impactTime: 3, startTime: 4, movingTime: 5, direction: 6, reversalAngle: 7,
} as const;
const STATE_COUNT = 8;

/** The arc need hold only until the next sample. */
export type ArcFinder = (slot: number, before: MotionSample, after: MotionSample, impactTime: number) => Arc;
export type LandmarkListener = (slot: number, time: number, angle: number, isReversal: boolean) => void;

/** Where the velocity has changed sign. */
interface Crossing {
  at: MotionSample;
  /** A bob that is let go starts at the end of a swing; one that is struck at rest does not. */
  isRelease: boolean;
}

/** By slot, in a typed array: objects for each would take more time and memory than the simulation itself. */
export class SampleReader {
  private states = new Float64Array(0);
  /** Those that are too slow as yet to be a reversal. */
  private readonly crossings = new Map<number, Crossing>();

  constructor(
    private readonly findArc: ArcFinder,
    private readonly onLandmark: LandmarkListener,
  ) {}

  growTo(slotCount: number): void {
    const { length } = this.states;
    if (slotCount * STATE_COUNT <= length) return;
    this.states = lengthened(this.states, Math.max(slotCount * STATE_COUNT, 2 * length)).fill(NaN, length);
  }

  forget(slot: number): void {
    this.states.fill(NaN, slot * STATE_COUNT, (slot + 1) * STATE_COUNT);
    this.crossings.delete(slot);
  }

  hasBegun(slot: number): boolean {
    return this.latestTimeOf(slot) >= 0;
  }

  latestTimeOf(slot: number): number {
    return this.states[slot * STATE_COUNT + STATE.time];
  }

  latestVelocityOf(slot: number): number {
    return this.states[slot * STATE_COUNT + STATE.velocity];
  }

  latestSampleOf(slot: number): MotionSample {
    const angle = this.states[slot * STATE_COUNT + STATE.angle];
    return { time: this.latestTimeOf(slot), angle, angularVelocity: this.latestVelocityOf(slot) };
  }

  /** A run may end just as the bob turns round, so one slow sample is not rest. */
  isAtRest(slot: number): boolean {
    const [time, , velocity, , startTime, movingTime] = this.states.subarray(slot * STATE_COUNT);
    return time > startTime && !isMoving(velocity) && time - movingTime >= REST_SECONDS;
  }

  /** Since the latest sample; Infinity if there is none. */
  firstImpactTimeOf(slot: number): number {
    return this.states[slot * STATE_COUNT + STATE.impactTime];
  }

  noteImpact(slot: number, time: number): void {
    this.states[slot * STATE_COUNT + STATE.impactTime] = Math.min(this.firstImpactTimeOf(slot), time);
  }

  add(slot: number, time: number, angle: number, velocity: number): void {
    if (this.addIfUneventful(slot, time, angle, velocity)) return;
    this.addEventful(slot, { time, angle, angularVelocity: velocity });
    this.keep(slot, time, angle, velocity);
  }

  /** Nearly every sample tells nothing but the time. Returns whether this one did, and so has been taken. */
  addIfUneventful(slot: number, time: number, angle: number, velocity: number): boolean {
    const { states } = this;
    const at = slot * STATE_COUNT;
    const velocityBefore = states[at + STATE.velocity];
    const isSteady = velocityBefore * velocity > 0 && isMoving(velocityBefore) && isMoving(velocity);
    const isUneventful =
      (isSteady || (velocityBefore === 0 && velocity === 0)) && turnsOf(states[at + STATE.angle]) === turnsOf(angle);
    if (isUneventful) this.keep(slot, time, angle, velocity);
    return isUneventful;
  }

  private keep(slot: number, time: number, angle: number, velocity: number): void {
    const { states } = this;
    const at = slot * STATE_COUNT;
    states[at + STATE.time] = time;
    states[at + STATE.angle] = angle;
    states[at + STATE.velocity] = velocity;
    states[at + STATE.impactTime] = Infinity;
  }

  private addEventful(slot: number, after: MotionSample): void {
    const { states, crossings } = this;
    const at = slot * STATE_COUNT;
    const velocity = after.angularVelocity;
    if (!this.hasBegun(slot)) {
      states[at + STATE.startTime] = after.time;
      states[at + STATE.movingTime] = -Infinity;
      states[at + STATE.direction] = isMoving(velocity) ? Math.sign(velocity) : 0;
      return;
    }
    const before = this.latestSampleOf(slot);
    if (isMoving(before.angularVelocity)) states[at + STATE.movingTime] = before.time;
    const direction = states[at + STATE.direction];
    const hasCrossed = velocity * before.angularVelocity <= 0 && velocity !== 0;
    if (isMoving(velocity) && velocity * direction <= 0) {
      const isHere = hasCrossed || this.firstImpactTimeOf(slot) <= after.time;
      const crossing = isHere ? this.crossingBetween(slot, before, after) : crossings.get(slot);
      if (crossings.size > 0) crossings.delete(slot);
      states[at + STATE.direction] = Math.sign(velocity);
      if (!crossing || (direction === 0 && !crossing.isRelease)) return;
      if (direction !== 0) states[at + STATE.reversalAngle] = crossing.at.angle;
      this.onLandmark(slot, crossing.at.time, crossing.at.angle, true);
      return;
    }
    if (hasCrossed) crossings.set(slot, this.crossingBetween(slot, before, after));
    if (turnsOf(before.angle) === turnsOf(after.angle)) return;
    const bottom = TURN_RAD * turnsOf(Math.max(before.angle, after.angle));
    // Every swing passes the bottom, and that says nothing until it has been over the top.
    if (Math.abs(bottom - states[at + STATE.reversalAngle]) < Math.PI || !isMoving(velocity)) return;
    const arc = this.findArc(slot, before, after, this.firstImpactTimeOf(slot));
    this.onLandmark(slot, timeOfPassing(arc, bottom), bottom, false);
  }

  private crossingBetween(slot: number, before: MotionSample, after: MotionSample): Crossing {
    const arc = this.findArc(slot, before, after, this.firstImpactTimeOf(slot));
    const isFirstArc = before.time === this.states[slot * STATE_COUNT + STATE.startTime];
    return { at: reversalOn(arc), isRelease: isFirstArc && !arc.hasImpact };
  }
}
