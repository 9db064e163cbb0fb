// The pegs that a string is caught on. The free part hangs from the latest, and keeps its angle through a catch and a
// release, since the bob is then in line with both. Only its angular velocity changes, so that the bob keeps its speed.
//
// A piece ends wherever the angle passes a peg's bearing. The peg catches the string if the bob is beyond it then.
import { bearingOf } from '../../basics/physics/elementary-functions.js';
import { norm, type Vector } from '../../basics/physics/vector.js';
import { firstNegative, greatestChange, valueAt } from '../../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Coordinate } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import type { Equations, Guard, NameOf, Part } from '../part.js';
import type { OwnState } from '../own-state.js';
import type { LanePose, Pose } from '../pose.js';
import { SHORTEST_ROD_CM } from './length-fields.js';
import { TURN_RAD } from '../../basics/physics/unit-factors.js';

/**
 * One catch: the peg's place from the pivot, the string used up to there, the angle at which it was caught, and the sign
 * of the turn that caught it. The latest comes first, and all is 0 beyond the earliest.
 */
const WRAP = ['x', 'y', 'usedCm', 'bearing', 'way'] as const;
type WrapNumber = (typeof WRAP)[number];
/** A string may wind round the same pegs again and again. There is room for this many catches beyond one a peg. */
const SPARE_WRAPS = 24;
const MOST_WRAPS = 128;
/** Of pegs so nearly in line, the farthest catches the string. */
const IN_LINE_RAD = 1e-9;

/** A peg, as seen from where the free part hangs. */
interface Sighting extends Vector {
  distanceCm: number;
  bearing: number;
}

export class PegWraps implements Part, Guard {
  readonly topology: string;
  readonly guards = [this];
  readonly ownStates: readonly OwnState[];
  private readonly overflow: InputPort;
  private readonly angle: OutputPort;
  private seen: (Vector & { sightings: Sighting[] }) | undefined;

  constructor(
    private readonly link: Coordinate,
    /** From the pivot. */
    private readonly pegs: readonly Vector[],
    /** The series of the free part's length. */
    private readonly reach: OutputPort,
    ports: Ports,
  ) {
    const depth = pegs.length === 1 ? 1 : Math.min(MOST_WRAPS, SPARE_WRAPS + pegs.length);
    this.topology = `wraps ${depth}`;
    this.ownStates = Array.from({ length: depth }).flatMap((_, place) =>
      WRAP.map((name) => ({ field: `wrap ${place} ${name}`, start: ports.input() })),
    );
    this.overflow = ports.input();
    this.angle = ports.output();
  }

  /** Of the latest catch, unless a later `place` is given. */
  stateOf(name: WrapNumber, place = 0): OwnState {
    return this.ownStates[WRAP.length * place + WRAP.indexOf(name)];
  }

  /** From the pivot, and the earliest first. */
  pointsIn(pose: Pose): Vector[] {
    const points: Vector[] = [];
    for (let place = 0; WRAP.length * place < this.ownStates.length; place++) {
      if (pose.stateOf(this.stateOf('way', place)) === 0) break;
      points.push({ x: pose.stateOf(this.stateOf('x', place)), y: pose.stateOf(this.stateOf('y', place)) });
    }
    return points.reverse();
  }

  express(equations: Equations): void {
    equations.output(this.angle, equations.limb(this.link.index).position, 2);
  }

  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    const start = lane.term(this.angle, 0);
    const passing = (bearing: number, side: number): number =>
      firstNegative(lane, this.angle, side, -side * bearing, terms + 1, seconds);
    const turnRad = greatestChange(lane, this.angle, terms + 1, seconds);
    const reachCm = lane.term(this.reach, 0) + greatestChange(lane, this.reach, terms + 1, seconds);
    let first = passing(this.latest(lane, 'bearing'), this.latest(lane, 'way'));
    for (const peg of this.sightingsIn(lane)) {
      const bearing = nearestTurnOf(peg.bearing, start);
      if (peg.distanceCm < reachCm && Math.abs(start - bearing) <= turnRad)
        first = Math.min(first, passing(bearing, Math.sign(start - bearing)));
    }
    return first;
  }

  /**
   * After the guards have ended the piece, or a stuck joint below would take on the new speed. It goes by the angles at the
   * two ends, so that rounding cannot let the string slip past.
   */
  catchOrRelease(lane: Lane, seconds: number, terms: number): void {
    const [start, end] = [lane.term(this.angle, 0), lane.get(this.link.firstPort + PORT.position)];
    const reachCm = valueAt(lane, this.reach, terms + 1, seconds);
    const usedCm = this.latest(lane, 'usedCm');
    if (this.latest(lane, 'way') * (end - this.latest(lane, 'bearing')) < 0) this.release(lane);
    else this.catchOnPassed(lane, start, end, reachCm - SHORTEST_ROD_CM);
    const shorteningCm = this.latest(lane, 'usedCm') - usedCm;
    const speedPort = this.link.firstPort + PORT.velocity;
    if (shorteningCm !== 0) lane.set(speedPort, (lane.get(speedPort) * reachCm) / (reachCm - shorteningCm));
  }

  complaint({ lane }: LanePose, nameOf: NameOf): string | undefined {
    if (lane.get(this.overflow) === 0) return undefined;
    return `the string of ${nameOf(this.link)} is caught ${this.ownStates.length / WRAP.length} times on pegs, which is the most that can be followed; use fewer pegs, or move them apart`;
  }

  private catchOnPassed(lane: Lane, start: number, end: number, reachCm: number): void {
    const way = Math.sign(end - start);
    const sightings = this.sightingsIn(lane);
    const isPassed = (bearing: number): boolean => way * (bearing - start) > 0 && way * (end - bearing) >= 0;
    const passed = sightings.find((peg) => peg.distanceCm < reachCm && isPassed(nearestTurnOf(peg.bearing, start)));
    if (!passed) return;
    const bearing = nearestTurnOf(passed.bearing, start);
    const { x, y, distanceCm } = sightings
      .filter((peg) => peg.distanceCm < reachCm && Math.abs(nearestTurnOf(peg.bearing, start) - bearing) <= IN_LINE_RAD)
      .reduce((farthest, peg) => (peg.distanceCm > farthest.distanceCm ? peg : farthest));
    const { ownStates } = this;
    if (lane.get(ownStates[ownStates.length - 1].start) !== 0) lane.set(this.overflow, 1);
    const wrap = { x, y, usedCm: this.latest(lane, 'usedCm') + distanceCm, bearing, way };
    for (let at = ownStates.length - 1; at >= 0; at--)
      lane.set(ownStates[at].start, at < WRAP.length ? wrap[WRAP[at]] : lane.get(ownStates[at - WRAP.length].start));
  }

  private release(lane: Lane): void {
    const { ownStates } = this;
    ownStates.forEach(({ start }, at) =>
      lane.set(start, at + WRAP.length < ownStates.length ? lane.get(ownStates[at + WRAP.length].start) : 0),
    );
  }

  private latest(lane: Lane, name: WrapNumber): number {
    return lane.get(this.stateOf(name).start);
  }

  private sightingsIn(lane: Lane): Sighting[] {
    const [x, y] = [this.latest(lane, 'x'), this.latest(lane, 'y')];
    if (this.seen?.x === x && this.seen.y === y) return this.seen.sightings;
    const sightings = this.pegs.flatMap((peg) => {
      const span = { x: peg.x - x, y: peg.y - y };
      const distanceCm = norm(span);
      return distanceCm === 0 ? [] : { x: peg.x, y: peg.y, distanceCm, bearing: bearingOf(span.x, span.y) };
    });
    this.seen = { x, y, sightings };
    return sightings;
  }
}

/** The same direction, within half a turn of that angle. */
const nearestTurnOf = (bearing: number, angle: number): number =>
  bearing + TURN_RAD * Math.round((angle - bearing) / TURN_RAD);
