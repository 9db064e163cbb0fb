// Measures each pendulum's latest whole cycle from samples of its motion. A swing runs between reversals: the angular
// velocity crosses zero whatever angle the swing is about, and it is straightest there.
import type { SoloFlight } from '../../dynamics/mechanism.js';
import type { MotionSample, Swing, WholeSwing } from '../../model/swing-meter.js';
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
const COUNT = { direction: 0, hasCrossing: 1, reversals: 2, passes: 3 } as const;
const COUNT_COUNT = 4;

/**
 * The first places are a ring of the latest three reversals and of the crossing, where the velocity last changed sign.
 * That is a reversal once the bob gathers speed. Then come the latest two passes.
 */
const RING_PLACES = 4;
const PLACE_COUNT = RING_PLACES + 2;

/** For a pendulum that cannot be flown alone. */
export type PathFinder = (slot: number, leg: Leg) => Path;

const isMoving = (velocity: number): boolean => Math.abs(velocity) >= LEAST_RAD_PER_SECOND;

/** By slot, in typed arrays: objects for each would take more time and memory than the simulation itself. */
export class SwingMeters {
  private states = new Float64Array(0);
  private counts = new Int32Array(0);
  private readonly paths = new KeptPaths(PLACE_COUNT);
  private readonly leg = new Leg();

  constructor(
    private readonly findPath: PathFinder,
    /** Is told as each whole swing ends, which is where the next begins. */
    private readonly onWholeSwing: (slot: number) => void,
  ) {}

  growTo(slotCount: number): void {
    const countBefore = this.states.length / STATE_COUNT;
    if (slotCount <= countBefore) return;
    const capacity = Math.max(slotCount, 2 * countBefore);
    const { states, counts } = this;
    (this.states = new Float64Array(capacity * STATE_COUNT)).set(states);
    (this.counts = new Int32Array(capacity * COUNT_COUNT)).set(counts);
    this.paths.growTo(capacity);
    for (let slot = countBefore; slot < capacity; slot++) this.forget(slot);
  }

  forget(slot: number): void {
    this.states.fill(NaN, slot * STATE_COUNT, (slot + 1) * STATE_COUNT);
    this.counts.fill(0, slot * COUNT_COUNT, (slot + 1) * COUNT_COUNT);
  }

  hasBegun(slot: number): boolean {
    return !Number.isNaN(this.states[slot * STATE_COUNT + STATE.time]);
  }

  latestSampleOf(slot: number): MotionSample {
    const [time, angle, angularVelocity] = this.states.subarray(slot * STATE_COUNT);
    return { time, angle, angularVelocity };
  }

  flightOf(slot: number): SoloFlight | undefined {
    return this.paths.flightOf(slot);
  }

  /** For the motion from the latest sample on. */
  setFlight(slot: number, flight: SoloFlight | undefined): void {
    const hasCrossing = this.counts[slot * COUNT_COUNT + COUNT.hasCrossing] === 1;
    const places = [...this.reversalPlaces(slot), ...this.passPlaces(slot)];
    this.paths.setFlight(slot, flight, hasCrossing ? [...places, this.crossingPlace(slot)] : places);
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
      turns: this.states[slot * STATE_COUNT + STATE.turns + place - RING_PLACES],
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
      const path = paths.flightOf(slot) ? undefined : this.findPath(slot, leg);
      if (hasCrossed || (isNewDirection && leg.hasImpact)) {
        paths.keep(slot, this.crossingPlace(slot), leg, path);
        counts[countsAt + COUNT.hasCrossing] = 1;
      }
      if (isNewDirection) this.noteReversal(slot);
      else if (hasPassed) {
        const pass = counts[countsAt + COUNT.passes]++ % 2;
        paths.keep(slot, RING_PLACES + pass, leg, path);
        states[at + STATE.turns + pass] = turnsOf(Math.max(leg.angle, leg.endAngle));
      }
    }
    if (isNewDirection) counts[countsAt + COUNT.direction] = Math.sign(endVelocity);
    if (isMoving(leg.velocity)) states[at + STATE.movingTime] = leg.time;
  }

  private noteReversal(slot: number): void {
    const { counts, paths } = this;
    const at = slot * COUNT_COUNT;
    const place = this.crossingPlace(slot);
    // A bob that is let go starts at the end of a swing; one that is struck at rest does not.
    const isRelease =
      paths.startTimeOf(slot, place) === this.states[slot * STATE_COUNT + STATE.startTime] &&
      !paths.hasImpact(slot, place);
    const isReversal = counts[at + COUNT.hasCrossing] === 1 && (counts[at + COUNT.direction] !== 0 || isRelease);
    counts[at + COUNT.hasCrossing] = counts[at + COUNT.passes] = 0;
    if (!isReversal) return;
    const count = ++counts[at + COUNT.reversals];
    if (count >= 3 && count % 2 === 1) this.onWholeSwing(slot);
  }

  private crossingPlace(slot: number): number {
    return this.counts[slot * COUNT_COUNT + COUNT.reversals] % RING_PLACES;
  }

  /** The oldest first, here and below. */
  private reversalPlaces(slot: number): number[] {
    const count = this.counts[slot * COUNT_COUNT + COUNT.reversals];
    return [count - 3, count - 2, count - 1].filter((each) => each >= 0).map((each) => each % RING_PLACES);
  }

  private passPlaces(slot: number): number[] {
    const count = this.counts[slot * COUNT_COUNT + COUNT.passes];
    return [count - 2, count - 1].filter((each) => each >= 0).map((each) => RING_PLACES + (each % 2));
  }

  private reversalsOf(slot: number): MotionSample[] {
    return this.reversalPlaces(slot).map((place) => reversalOn(this.paths.pathAt(slot, place)));
  }
}
