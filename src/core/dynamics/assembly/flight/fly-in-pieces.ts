// Flies a mechanism over a leg, in pieces, with its state in one lane of a workspace. A piece is one Taylor series. It
// ends with the leg, or where the series stops being exact, or at the instant at which a guard switches.
//
// The pieces depend on where the leg ends, and not on how far it is flown. So flying part of a leg again, for a cut or
// a look, retraces it to the bit.
import { COST, spend } from '../../../basics/work-budget.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Guard } from '../../../parts/part.js';
import { Lane } from '../../../series/program-inputs-outputs.js';
import { RECIPROCALS } from '../../../series/polynomial.js';
import type { Workspace } from '../../../series/programs/program-memory.js';
import { MOST_TERMS } from '../../../series/term-counts.js';
import type { Bodies } from '../../bodies/bodies.js';
import { ENERGY_CHANGES } from '../../../model/energy-terms.js';
import { Motion } from '../../../basics/physics/body-motion.js';
import { MAX_PACE } from '../../lone/speed-bounds.js';
import { sinCos } from '../../../basics/physics/trig.js';
import type { FlightProgram } from '../equations/flight-program.js';
import { firstPortOf, SECONDS_PORT, type Structure } from '../build-parts.js';
import type { Path } from './dense-output.js';
import type { ExtensibleLink } from '../../../parts/length/extensible-link.js';
import { LanePose, type Pose } from '../../../parts/pose.js';
import type { MassMatrix } from '../impulse-response.js';
import { snapStrings } from './snap-strings.js';

/** A switch that is due sooner waits this long. The wait doubles while rounding keeps calling for another at once. */
const SHORTEST_PIECE_SECONDS = 1e-15;
/** In one leg, beyond 100 for each coordinate. Motion at MAX_PACE takes fewer. */
const MOST_PIECES = 50_000;
/** All the guards that are wrong are corrected at once so many times, and then only the first, which cannot cycle. */
const CORRECTIONS_ALL_AT_ONCE = 8;

const NAMELESS = (): string => '';
const turn = new Motion();

/** What is flown. */
export interface Flier {
  readonly bodies: Bodies;
  readonly structure: Structure;
  readonly flightProgram: FlightProgram;
  readonly massMatrix: MassMatrix;
  /** By coordinate. Among thousands of mechanisms, these are in the processor's cache when the parts are not. */
  readonly slots: readonly number[];
  readonly restingForces: readonly number[] | undefined;
  readonly hasWork: boolean;
}

/** There is one, filled in for each use: arguments passed one by one would be boxed on the heap. */
class Flight {
  readonly lane = new Lane();
  readonly pose = new LanePose(this.lane);
  endSeconds = NaN;
  /** How much of the leg to fly. */
  untilSeconds = NaN;
  /** Gets the pieces, if they are wanted. */
  path: Path | undefined;

  /** So far, by the program's terms. */
  readonly work = new Float64Array(ENERGY_CHANGES.length);
  /** By coordinate: bounds over the flight so far. */
  topSpeed = new Float64Array(0);
  topAcceleration = new Float64Array(0);

  private roughness = 1;
  private hasFailed = false;
  private atSeconds = NaN;
  private piecesLeft = 0;
  private correctionCount = 0;
  /** The length of the present piece, and the guard whose switch ends it. */
  private seconds = NaN;
  private switching: Guard | undefined;
  private shortestSeconds = NaN;

  /** From the start of its leg. False if it is too fast to follow. */
  fly(flier: Flier): boolean {
    const workspace = flier.flightProgram.program.workspace(1);
    this.enter(flier, workspace);
    return this.flyOn(flier, workspace);
  }

  /** From that pose until so long after the start of its tick, which may be many ticks. Its pieces may err so many times as much as a run's. */
  flyFrom(flier: Flier, pose: Pose, untilSeconds: number, roughness: number): boolean {
    const workspace = this.enterPose(flier, pose, []);
    this.roughness = roughness;
    this.endSeconds = this.untilSeconds = untilSeconds;
    this.path = undefined;
    return this.flyOn(flier, workspace);
  }

  /** Leaves in the lane the series that start from that pose, under those further forces. False if there are none. */
  expand(flier: Flier, pose: Pose, forces: readonly number[]): boolean {
    const workspace = this.enterPose(flier, pose, forces);
    this.endSeconds = this.untilSeconds = pose.atSeconds + SHORTEST_PIECE_SECONDS;
    if (!this.beginPiece(flier, workspace)) return false;
    do workspace.run(1);
    while (this.correctGuards(flier.structure, flier.flightProgram.termsIn(this.lane)));
    return true;
  }

  private flyOn(flier: Flier, workspace: Workspace): boolean {
    for (let needsRun = this.beginPiece(flier, workspace); needsRun; needsRun = this.goOn(flier, workspace))
      workspace.run(1);
    return !this.hasFailed;
  }

  private enterPose(flier: Flier, pose: Pose, forces: readonly number[]): Workspace {
    const { structure, flightProgram } = flier;
    const { lane } = this;
    // Reading may fly the leg, in this very lane.
    const motions = structure.coordinates.map((coordinate) => pose.read(coordinate, new Motion()));
    const states = structure.ownStates?.ports.map((state) => [state.start, pose.stateOf(state)]) ?? [];
    const workspace = flightProgram.program.workspace(1);
    this.enter(flier, workspace);
    motions.forEach(({ angle, velocity, sin, cos }, index) => {
      const values = { position: angle, velocity, sin, cos, restingForce: forces.at(index) ?? 0 };
      for (const [name, value] of Object.entries(values))
        lane.set(firstPortOf(index) + PORT[name as keyof typeof values], value);
    });
    for (const [port, value] of states) lane.set(port, value);
    this.atSeconds = pose.atSeconds;
    this.pose.tick = pose.tick;
    return workspace;
  }

  private enter({ bodies, structure, flightProgram, slots, restingForces }: Flier, workspace: Workspace): void {
    const { lane, work } = this;
    const { angle, velocity, sin, cos } = bodies;
    if (this.topSpeed.length < slots.length) {
      this.topSpeed = new Float64Array(2 * slots.length);
      this.topAcceleration = new Float64Array(2 * slots.length);
    }
    lane.enter(workspace, structure.ports.inputs);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      const first = firstPortOf(index);
      lane.set(first + PORT.position, angle[slot]);
      lane.set(first + PORT.velocity, velocity[slot]);
      if (restingForces) lane.set(first + PORT.restingForce, restingForces[index]);
      this.topSpeed[index] = this.topAcceleration[index] = 0;
      if (!flightProgram.areAngles[index]) continue;
      lane.set(first + PORT.sin, sin[slot]);
      lane.set(first + PORT.cos, cos[slot]);
    }
    structure.ownStates?.enter(lane);
    for (let place = 0; place < flightProgram.terms.length; place++) work[place] = 0;
    this.hasFailed = false;
    this.roughness = 1;
    this.shortestSeconds = SHORTEST_PIECE_SECONDS;
    this.piecesLeft = MOST_PIECES + 100 * slots.length;
    this.atSeconds = bodies.startSeconds[slots[0]];
    this.pose.tick = bodies.tick;
  }

  /** After a run of the program. Returns whether it needs another. */
  private goOn(flier: Flier, workspace: Workspace): boolean {
    const { structure, flightProgram } = flier;
    const { guards, limitingParts } = structure;
    const { lane, atSeconds, endSeconds, untilSeconds } = this;
    const terms = flightProgram.termsIn(lane);
    spend(COST.seriesTerm * terms * structure.size);
    if (guards.length > 0 && this.correctGuards(structure, terms)) return true;

    const wantedSeconds = endSeconds - atSeconds;
    this.seconds =
      terms < MOST_TERMS ? wantedSeconds : flightProgram.coveredSeconds(lane, wantedSeconds, this.roughness);
    for (let index = 0; index < limitingParts.length; index++)
      this.seconds = limitingParts[index].trustedSeconds?.(lane, terms, this.seconds) ?? this.seconds;
    if (guards.length > 0) this.endAtSwitch(guards, terms);
    const pieceEnd = this.seconds === wantedSeconds ? endSeconds : Math.min(endSeconds, atSeconds + this.seconds);
    this.hasFailed = !(pieceEnd > atSeconds) || this.piecesLeft-- === 0 || structure.pace > MAX_PACE;
    if (this.hasFailed) return false;

    this.path?.add(lane, flier.slots.length, atSeconds, terms, structure.ownStates);
    this.seconds = Math.min(pieceEnd, untilSeconds) - atSeconds;
    if (flier.restingForces || flier.hasWork) flightProgram.addWork(lane, terms, this.seconds, this.work);
    structure.ownStates?.advance(lane, terms, this.seconds);
    this.hasFailed = !this.advance(flightProgram, terms);
    if (this.hasFailed) return false;
    for (let index = 0; index < structure.extensibleLinks.length; index++)
      this.boundBob(structure.extensibleLinks[index], terms);
    for (let index = 0; index < guards.length; index++)
      guards[index].endPiece?.(
        lane,
        this.seconds,
        pieceEnd <= untilSeconds ? guards[index] === this.switching : undefined,
        terms,
      );
    for (let index = 0; index < structure.extensibleLinks.length; index++)
      structure.extensibleLinks[index].wraps?.catchOrRelease(lane, this.seconds, terms);
    this.atSeconds = pieceEnd;
    return this.beginPiece(flier, workspace);
  }

  /** Returns whether there is one. */
  private beginPiece(flier: Flier, workspace: Workspace): boolean {
    const { oscillators, beginningParts, complainingParts, tethers } = flier.structure;
    const { lane, pose } = this;
    if (!(this.atSeconds < this.untilSeconds)) return false;
    pose.atSeconds = this.atSeconds;
    lane.set(SECONDS_PORT, this.endSeconds - this.atSeconds);
    for (let index = 0; index < oscillators.length; index++)
      oscillators[index].beginPiece(lane, pose.tick, this.atSeconds);
    if (tethers.length > 0) this.snapStrings(flier, workspace);
    for (let index = 0; index < beginningParts.length; index++) beginningParts[index].beginPiece?.(pose);
    this.correctionCount = 0;
    for (let index = 0; index < complainingParts.length; index++)
      if (complainingParts[index].complaint?.(pose, NAMELESS) !== undefined) this.hasFailed = true;
    return !this.hasFailed;
  }

  private snapStrings(flier: Flier, workspace: Workspace): void {
    const snapped = snapStrings(flier, this.pose, workspace);
    if (!snapped) return;
    const { loss, drivenWork } = snapped;
    const { terms } = flier.flightProgram;
    this.work[terms.indexOf('snapLoss')] += loss;
    if (drivenWork !== 0) this.work[terms.indexOf('servoWork')] += drivenWork;
  }

  /** Returns whether any was wrong. */
  private correctGuards({ guards, formulas }: Structure, terms: number): boolean {
    const { lane } = this;
    // Only rounding can keep it going this long, and then the choice that is left makes no difference.
    if (this.correctionCount > CORRECTIONS_ALL_AT_ONCE + 16 * guards.length) return false;
    let wasWrong = false;
    for (let index = 0; index < guards.length; index++) {
      if (!guards[index].isWrong?.(lane, terms)) continue;
      guards[index].correct?.(lane, terms);
      wasWrong = true;
      if (this.correctionCount >= CORRECTIONS_ALL_AT_ONCE) break;
    }
    if (wasWrong) for (const formula of formulas) formula.followGuards(this.pose);
    this.correctionCount++;
    return wasWrong;
  }

  private endAtSwitch(guards: readonly Guard[], terms: number): void {
    const coveredSeconds = this.seconds;
    this.switching = undefined;
    for (let index = 0; index < guards.length; index++) {
      const seconds = guards[index].secondsToSwitch?.(this.lane, terms, this.seconds) ?? Infinity;
      if (!(seconds <= this.seconds)) continue;
      this.seconds = seconds;
      this.switching = guards[index];
    }
    const isAtOnce = this.seconds < this.shortestSeconds;
    if (isAtOnce) this.seconds = Math.min(this.shortestSeconds, coveredSeconds);
    this.shortestSeconds = isAtOnce ? 2 * this.shortestSeconds : SHORTEST_PIECE_SECONDS;
  }

  /** Moves the state along the piece, and bounds the motion on the way. False if it has run away. */
  private advance({ areAngles, topSpeeds }: FlightProgram, terms: number): boolean {
    const { lane, seconds, topSpeed, topAcceleration } = this;
    const { values, stride } = lane;
    for (let index = 0; index < areAngles.length; index++) {
      const at = lane.at(index);
      const first = firstPortOf(index);
      let speed = 0;
      let meanSpeed = 0;
      let speedBound = 0;
      let accelerationBound = 0;
      for (let k = terms - 1; k >= 0; k--) {
        const term = values[at + stride * k];
        speed = speed * seconds + term;
        meanSpeed = meanSpeed * seconds + term * RECIPROCALS[k];
        accelerationBound = accelerationBound * seconds + speedBound;
        speedBound = speedBound * seconds + Math.abs(term);
      }
      turn.angle = lane.get(first + PORT.position) + meanSpeed * seconds;
      lane.set(first + PORT.position, turn.angle);
      lane.set(first + PORT.velocity, speed);
      if (speedBound > topSpeed[index]) topSpeed[index] = speedBound;
      if (accelerationBound > topAcceleration[index]) topAcceleration[index] = accelerationBound;
      if (!(Math.abs(speed) <= topSpeeds[index])) return false;
      if (!areAngles[index]) continue;
      sinCos(turn);
      lane.set(first + PORT.sin, turn.sin);
      lane.set(first + PORT.cos, turn.cos);
    }
    return true;
  }

  /** Its angle says little of how far a bob near its pivot moves. So its uppermost radial carries bounds on the bob itself. */
  private boundBob({ radials: [{ index }], outputs }: ExtensibleLink, terms: number): void {
    const { lane, seconds, topSpeed, topAcceleration } = this;
    const { values, stride } = lane;
    const [xAt, yAt] = [lane.at(outputs.x), lane.at(outputs.y)];
    let speedBound = 0;
    let accelerationBound = 0;
    for (let k = terms; k > 0; k--) {
      accelerationBound = accelerationBound * seconds + speedBound;
      speedBound = speedBound * seconds + k * (Math.abs(values[xAt + stride * k]) + Math.abs(values[yAt + stride * k]));
    }
    if (speedBound > topSpeed[index]) topSpeed[index] = speedBound;
    if (accelerationBound > topAcceleration[index]) topAcceleration[index] = accelerationBound;
  }
}

/** It keeps the state that the latest flight ended in. */
export const flight = new Flight();
