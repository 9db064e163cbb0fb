// Flies the scratch's pose over a step, in pieces. A piece is one Taylor series. It ends with the step, or where the
// series stops being exact, or at the instant at which a rough joint stops, turns back or breaks loose.
//
// The pieces depend on where the step ends, and not on how far it is flown. So flying part of a step again, for a cut or
// a look, retraces it to the bit.
import { COST, spend } from '../../../model/work.js';
import { Motion } from '../../motion.js';
import { MAX_PACE } from '../../simple/bounds.js';
import { sinCos } from '../../trig.js';
import { MOST_TERMS, scratch } from '../scratch.js';
import type { Expander } from '../series/expanders.js';
import { RECIPROCALS } from '../series/polynomial.js';
import { secondsBeforeCollapse } from '../series/springs.js';
import { isStuck, secondsToSwitch, stopJoints } from '../series/sticking.js';
import { coveredSeconds } from '../series/truncation.js';
import { expandWaves } from '../series/waves.js';
import type { Coordinate, Structure } from '../structure.js';
import type { Path } from './path.js';
import { addWork, WORK_TERMS } from './work-done.js';

/** A switch that is due sooner waits this long. The wait doubles while rounding keeps calling for another at once. */
const SHORTEST_PIECE_SECONDS = 1e-15;
/** In one step, beyond 100 for each coordinate. Motion at MAX_PACE takes fewer. */
const MOST_PIECES = 50_000;
/** cm. A servo at rest this near to a stop is at it. */
export const AT_STOP_CM = 1e-6;

const turn = new Motion();

/** There is one, filled in for each use: arguments passed one by one would be boxed on the heap. */
class Flight {
  tick = 0;
  startSeconds = NaN;
  endSeconds = NaN;
  /** How much of the step to fly. */
  untilSeconds = NaN;
  /** By coordinate. */
  restingForces: readonly number[] | undefined;
  /** Gets the pieces, if they are wanted. */
  path: Path | undefined;
  /** What has been done; see work-done.ts. */
  readonly work = new Float64Array(WORK_TERMS);

  /** The length of the present piece, and the joint whose switch ends it. */
  private seconds = NaN;
  private switching: Coordinate | undefined;
  private shortestSeconds = NaN;

  /** Returns the coordinate that is too fast to follow, if one is. */
  fly(structure: Structure, expand: Expander): Coordinate | undefined {
    const { coordinates, springs, rough } = structure;
    const { endSeconds, untilSeconds, restingForces, path } = this;
    this.begin(coordinates);
    let atSeconds = this.startSeconds;
    for (let piecesLeft = MOST_PIECES + 100 * coordinates.length; atSeconds < untilSeconds; piecesLeft--) {
      const wantedSeconds = endSeconds - atSeconds;
      if (structure.hasWaves) expandWaves(coordinates, this.tick, atSeconds);
      const terms = expand(scratch, structure, wantedSeconds);
      spend(COST.seriesTerm * terms * (structure.entryCount + 2 * springs.length));
      this.seconds = terms < MOST_TERMS ? wantedSeconds : coveredSeconds(wantedSeconds);
      if (springs.length > 0) this.seconds = secondsBeforeCollapse(springs, terms, this.seconds);
      if (rough.length > 0) this.endAtSwitch(rough, terms);
      const pieceEnd = this.seconds === wantedSeconds ? endSeconds : Math.min(endSeconds, atSeconds + this.seconds);
      if (!(pieceEnd > atSeconds) || piecesLeft === 0 || structure.pace > MAX_PACE) return fastestOf(coordinates);

      path?.add(coordinates, atSeconds, terms);
      this.seconds = Math.min(pieceEnd, untilSeconds) - atSeconds;
      if (restingForces || !structure.isIdeal) addWork(structure, restingForces, terms, this.seconds, this.work);
      if (!this.advance(coordinates, terms)) return fastestOf(coordinates);
      if (rough.length > 0) {
        for (const joint of rough) if (!isStuck(joint)) scratch.slipSeconds[joint.index] += this.seconds;
        if (pieceEnd <= untilSeconds) stopJoints(rough, this.switching);
      }
      atSeconds = pieceEnd;
    }
    return undefined;
  }

  private begin(coordinates: readonly Coordinate[]): void {
    const { steady, topSpeed, topAcceleration, slipSeconds } = scratch;
    const { restingForces, work } = this;
    for (let term = 0; term < WORK_TERMS; term++) work[term] = 0;
    this.shortestSeconds = SHORTEST_PIECE_SECONDS;
    for (let index = 0; index < coordinates.length; index++) {
      const coordinate = coordinates[index];
      if (coordinate.isServo) steady[index] = isHalted(coordinate) ? 0 : coordinate.acceleration;
      else steady[index] = restingForces ? coordinate.netForce + restingForces[index] : coordinate.netForce;
      topSpeed[index] = topAcceleration[index] = slipSeconds[index] = 0;
    }
  }

  private endAtSwitch(rough: readonly Coordinate[], terms: number): void {
    const coveredSeconds = this.seconds;
    this.switching = undefined;
    for (const joint of rough) {
      const seconds = secondsToSwitch(joint, terms, this.seconds);
      if (!(seconds <= this.seconds)) continue;
      this.seconds = seconds;
      this.switching = joint;
    }
    const isAtOnce = this.seconds < this.shortestSeconds;
    if (isAtOnce) this.seconds = Math.min(this.shortestSeconds, coveredSeconds);
    this.shortestSeconds = isAtOnce ? 2 * this.shortestSeconds : SHORTEST_PIECE_SECONDS;
  }

  /** Moves the pose along the piece, and bounds the motion on the way. False if it has run away. */
  private advance(coordinates: readonly Coordinate[], terms: number): boolean {
    const { position, velocity, sin, cos, speeds, topSpeed, topAcceleration } = scratch;
    const { seconds } = this;
    for (let index = 0; index < coordinates.length; index++) {
      const { at, isCart } = coordinates[index];
      let speed = 0;
      let meanSpeed = 0;
      let speedBound = 0;
      let accelerationBound = 0;
      for (let k = terms - 1; k >= 0; k--) {
        const term = speeds[at + k];
        speed = speed * seconds + term;
        meanSpeed = meanSpeed * seconds + term * RECIPROCALS[k];
        accelerationBound = accelerationBound * seconds + speedBound;
        speedBound = speedBound * seconds + Math.abs(term);
      }
      turn.angle = position[index] += meanSpeed * seconds;
      velocity[index] = speed;
      if (speedBound > topSpeed[index]) topSpeed[index] = speedBound;
      if (accelerationBound > topAcceleration[index]) topAcceleration[index] = accelerationBound;
      if (!(Math.abs(speed) <= (isCart ? Number.MAX_VALUE : MAX_PACE))) return false;
      if (isCart) continue;
      sinCos(turn);
      sin[index] = turn.sin;
      cos[index] = turn.cos;
    }
    return true;
  }
}

export const flight = new Flight();

/** In the scratch's pose: the servo stands at a stop that its acceleration presses it against. */
export function isHalted({ index, acceleration, minPosition, maxPosition }: Coordinate): boolean {
  const stop = acceleration > 0 ? maxPosition : minPosition;
  return scratch.velocity[index] === 0 && Math.abs(scratch.position[index] - stop) <= AT_STOP_CM;
}

/** A link, if there is one. */
function fastestOf(coordinates: readonly Coordinate[]): Coordinate {
  const speedOf = ({ index, isCart }: Coordinate): number => (isCart ? -1 : Math.abs(scratch.velocity[index]));
  return coordinates.reduce((fastest, next) => (speedOf(next) <= speedOf(fastest) ? fastest : next));
}
