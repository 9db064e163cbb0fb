// Measures each pendulum's latest whole cycle from samples of its motion. A swing runs between reversals: the angular
// velocity crosses zero whatever angle the swing is about, and it is straightest there.
import type { LoneForces } from '../../dynamics/simple/flight.js';
import { lengthened } from '../../model/packed-doubles.js';
import type { MotionSample, Swing, WholeSwing } from '../../model/swings.js';
import { KeptPaths, Leg } from './kept-paths.js';
import { LEAST_RAD_PER_SECOND, passOn, type Path, reversalOn, turnsOf } from './paths.js';

const REST_SECONDS = 0.1;

/**
 * The latest sample, whose time is NaN before the first; the first impact or event since; the first sample's time; when
 * the bob last moved, if it is still now; and the whole turns at the latest two passes through the bottom.
 */
const STATE = { time: 0, angle: 1, velocity: 2, impactTime: 3, startTime: 4, movingTime: 5, turns: 6 } as const;
const STATE_COUNT = 8;
/** `passes` counts from the latest reversal. */
const COUNT = { direction: 0, reversals: 1, passes: 2 } as const;
const COUNT_COUNT = 3;

/** A slot's kept paths are those of its latest reversals, and then of its latest passes, each in a ring. */
const REVERSAL_PLACES = 3;
const PASS_PLACES = 2;

/** For a pendulum that cannot be flown alone. */
export type PathFinder = (slot: number, leg: Leg) => Path;

const isMoving = (velocity: number): boolean => Math.abs(velocity) >= LEAST_RAD_PER_SECOND;

/** By slot, in typed arrays: objects for each would take more time and memory than the simulation itself. */
export class SwingMeters {
  private states = new Float64Array(0);
  private counts = new Int32Array(0);
  private readonly paths = new KeptPaths(REVERSAL_PLACES + PASS_PLACES);
  /** Where the velocity has changed sign, too slowly as yet to be a reversal. */
  private readonly crossings = new Map<number, Path>();
  private readonly leg = new Leg();

  constructor(
    private readonly findPath: PathFinder,
    /** Is told as each whole swing ends, which is where the next begins. */
    private readonly onWholeSwing: (slot: number, isFirst: boolean) => void,
  ) {}

  growTo(slotCount: number): void {
    const countBefore = this.states.length / STATE_COUNT;
    if (slotCount <= countBefore) return;
    const capacity = Math.max(slotCount, 2 * countBefore);
    const { counts } = this;
    this.states = lengthened(this.states, capacity * STATE_COUNT);
    (this.counts = new Int32Array(capacity * COUNT_COUNT)).set(counts);
    this.paths.growTo(capacity);
    for (let slot = countBefore; slot < capacity; slot++) this.forget(slot);
  }

  forget(slot: number): void {
    this.states.fill(NaN, slot * STATE_COUNT, (slot + 1) * STATE_COUNT);
    this.counts.fill(0, slot * COUNT_COUNT, (slot + 1) * COUNT_COUNT);
    this.crossings.delete(slot);
  }

  hasBegun(slot: number): boolean {
    return !Number.isNaN(this.states[slot * STATE_COUNT + STATE.time]);
  }

  latestSampleOf(slot: number): MotionSample {
    const [time, angle, angularVelocity] = this.states.subarray(slot * STATE_COUNT);
    return { time, angle, angularVelocity };
  }

  forcesOn(slot: number): LoneForces {
    return this.paths.forcesOn(slot);
  }

  /** For the motion from the latest sample on. A pendulum in an assembly has none. */
  setForces(slot: number, forces: LoneForces | undefined): void {
    this.paths.setForces(slot, forces, [...this.reversalPlaces(slot), ...this.passPlaces(slot)]);
  }

  /** Since the latest sample; Infinity if there is none. */
  firstImpactTimeOf(slot: number): number {
    return this.states[slot * STATE_COUNT + STATE.impactTime];
  }

  noteImpact(slot: number, time: number): void {
    this.states[slot * STATE_COUNT + STATE.impactTime] = Math.min(this.firstImpactTimeOf(slot), time);
  }

  add(slot: number, time: number, angle: number, velocity: number): void {
    const { states } = this;
    const at = slot * STATE_COUNT;
    const velocityBefore = states[at + STATE.velocity];
    const isUneventful =
      velocityBefore * velocity > 0 &&
      isMoving(velocityBefore) &&
      isMoving(velocity) &&
      turnsOf(states[at + STATE.angle]) === turnsOf(angle);
    if (!isUneventful) {
      const { leg } = this;
      leg.endTime = time;
      leg.endAngle = angle;
      leg.endVelocity = velocity;
      this.addEventful(slot);
    }
    states[at + STATE.time] = time;
    states[at + STATE.angle] = angle;
    states[at + STATE.velocity] = velocity;
    states[at + STATE.impactTime] = Infinity;
  }

  latestWholeSwing(slot: number): WholeSwing {
    const [start, middle, end] = this.reversalsOf(slot);
    return {
      startTime: start.time,
      period: end.time - start.time,
      amplitude: Math.abs(middle.angle - start.angle) / 2,
    };
  }

  read(slot: number): Swing {
    const [time, , velocity, , startTime, movingTime] = this.states.subarray(slot * STATE_COUNT);
    const passes = this.passPlaces(slot).map((place) => ({
      place,
      turns: this.states[slot * STATE_COUNT + STATE.turns + place - REVERSAL_PLACES],
    }));
    if (isMoving(velocity) && passes.length === 2 && passes[0].turns !== passes[1].turns) {
      const [start, end] = passes.map(({ place, turns }) => passOn(this.paths.pathAt(slot, place), turns));
      return { motion: 'rotating', period: (end.time - start.time) / Math.abs(passes[1].turns - passes[0].turns) };
    }
    if (this.reversalPlaces(slot).length === 3) {
      const [start, middle, end] = this.reversalsOf(slot);
      const period = end.time - start.time;
      const isRecent = time - end.time < 2 * period;
      if (isRecent) return { motion: 'swinging', period, amplitude: Math.abs(end.angle - middle.angle) / 2 };
    }
    // A run may end just as the bob turns round, so one slow sample is not rest.
    const isAtRest = time > startTime && !isMoving(velocity) && time - movingTime >= REST_SECONDS;
    return { motion: isAtRest ? 'at-rest' : 'no-whole-swing' };
  }

  /** For a sample that may tell more than the time, which is at the end of `leg`. */
  private addEventful(slot: number): void {
    const { states, counts, leg, paths } = this;
    const at = slot * STATE_COUNT;
    const countsAt = slot * COUNT_COUNT;
    leg.time = states[at + STATE.time];
    leg.angle = states[at + STATE.angle];
    leg.velocity = states[at + STATE.velocity];
    leg.impactTime = states[at + STATE.impactTime];
    const { endVelocity } = leg;
    const isNewDirection = isMoving(endVelocity) && endVelocity * counts[countsAt + COUNT.direction] <= 0;
    const hasCrossed = endVelocity * leg.velocity <= 0 && endVelocity !== 0;
    const hasPassed = turnsOf(leg.angle) !== turnsOf(leg.endAngle);
    if (!this.hasBegun(slot)) {
      states[at + STATE.startTime] = leg.endTime;
      states[at + STATE.movingTime] = -Infinity;
    } else if (isNewDirection || hasCrossed || hasPassed) {
      const path = paths.isLone(slot) ? undefined : this.findPath(slot, leg);
      if (isNewDirection) this.noteNewDirection(slot, hasCrossed || leg.hasImpact, path);
      else if (hasCrossed) this.crossings.set(slot, path ?? paths.pathOf(slot, leg));
      if (hasPassed && !isNewDirection) {
        const pass = counts[countsAt + COUNT.passes]++ % PASS_PLACES;
        paths.keep(slot, REVERSAL_PLACES + pass, leg, path);
        states[at + STATE.turns + pass] = turnsOf(Math.max(leg.angle, leg.endAngle));
      }
    }
    if (isNewDirection) counts[countsAt + COUNT.direction] = Math.sign(endVelocity);
    if (isMoving(leg.velocity)) states[at + STATE.movingTime] = leg.time;
  }

  /** The reversal is in `leg` or else, if there is one, at the crossing before it. */
  private noteNewDirection(slot: number, isInLeg: boolean, pathOfLeg: Path | undefined): void {
    const { counts, crossings, leg } = this;
    const at = slot * COUNT_COUNT;
    const crossing = isInLeg ? undefined : crossings.get(slot);
    if (crossings.size > 0) crossings.delete(slot);
    counts[at + COUNT.passes] = 0;
    if (!isInLeg && !crossing) return;
    // A bob that is let go starts at the end of a swing; one that is struck at rest does not.
    const isFirstPath = (crossing?.before ?? leg).time === this.states[slot * STATE_COUNT + STATE.startTime];
    const isRelease = isFirstPath && !(crossing ?? leg).hasImpact;
    if (counts[at + COUNT.direction] === 0 && !isRelease) return;
    this.paths.keep(slot, counts[at + COUNT.reversals] % REVERSAL_PLACES, leg, crossing ?? pathOfLeg);
    const count = ++counts[at + COUNT.reversals];
    if (count >= 3 && count % 2 === 1) this.onWholeSwing(slot, count === 3);
  }

  /** The oldest first, here and below. */
  private reversalPlaces(slot: number): number[] {
    const count = this.counts[slot * COUNT_COUNT + COUNT.reversals];
    return [count - 3, count - 2, count - 1].filter((each) => each >= 0).map((each) => each % REVERSAL_PLACES);
  }

  private passPlaces(slot: number): number[] {
    const count = this.counts[slot * COUNT_COUNT + COUNT.passes];
    return [count - 2, count - 1].filter((each) => each >= 0).map((each) => REVERSAL_PLACES + (each % PASS_PLACES));
  }

  private reversalsOf(slot: number): MotionSample[] {
    return this.reversalPlaces(slot).map((place) => reversalOn(this.paths.pathAt(slot, place)));
  }
}
