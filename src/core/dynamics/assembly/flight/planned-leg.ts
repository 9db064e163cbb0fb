// The leg that a mechanism is on. Its two ends are in the bodies' columns. Most legs are never looked into, so the
// path between them is kept only while it is watched or was looked into lately. Else it is flown again when asked for.
import { TICK_SECONDS } from '../../../basics/time.js';
import type { Bodies } from '../../bodies/bodies.js';
import { type Ledger, book } from '../../../basics/physics/energy-ledger.js';
import { Motion } from '../../../basics/physics/body-motion.js';
import { sinCos } from '../../../basics/physics/trig.js';
import type { Coordinate } from '../../../parts/coordinates/coordinate.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { PendulumError } from '../../../basics/errors.js';
import type { FlightProgram } from '../equations/flight-program.js';
import { flightPrograms } from '../equations/program-cache.js';
import { firstPortOf, type Structure } from '../build-parts.js';
import { flightError } from './flight-errors.js';
import { flight, type Flier } from './fly-in-pieces.js';
import { AFTER_JUMP_SECONDS, Path } from './dense-output.js';
import type { OwnStates } from './part-state-variables.js';
import { MassMatrix } from '../impulse-response.js';
import type { Glimpses } from './glimpses.js';

const NO_MOMENTS: readonly number[] = [];
const ofOwnState = new Motion();
const atCut = new Motion();

export class Leg implements Flier {
  /** By coordinate; nothing in a free flight. */
  restingForces: readonly number[] | undefined;
  /** It is held where it is, whatever the forces. */
  isStill = false;
  readonly slots: readonly number[];
  private readonly areAngles: readonly boolean[];
  private readonly lead: number;
  private readonly ownStates: OwnStates | undefined;
  private path: Path | undefined;
  /** The last leg was looked into, so this one probably will be. */
  private keepsPath = false;
  private hasForce = false;
  /** Where its batch keeps what it saw of this leg at that moment. */
  private glimpses: Glimpses | undefined;
  private glimpseFrom = 0;
  private glimpseSeconds = NaN;
  /** That of the whole leg, by the program's terms, where it is not 0 by construction. */
  private readonly work: number[] = [];
  private builtProgram: FlightProgram | undefined;
  private builtMassMatrix: MassMatrix | undefined;

  constructor(
    readonly bodies: Bodies,
    readonly structure: Structure,
  ) {
    this.slots = structure.coordinates.map(({ slot }) => slot);
    this.areAngles = structure.coordinates.map(({ isAngle }) => isAngle);
    this.lead = this.slots[0];
    this.ownStates = structure.ownStates;
    this.heedForces();
  }

  /** Not before it is needed, since a mechanism may be edited many times between two flights. */
  get flightProgram(): FlightProgram {
    return (this.builtProgram ??= flightPrograms.of(this.structure));
  }

  /** Not before something has pushed it. */
  get massMatrix(): MassMatrix {
    return (this.builtMassMatrix ??= new MassMatrix(this.bodies, this.structure));
  }

  /** Else a free flight has nothing to book. */
  get hasWork(): boolean {
    return this.hasForce || !this.flightProgram.isConservative;
  }

  get startSeconds(): number {
    return this.bodies.startSeconds[this.lead];
  }

  get endSeconds(): number {
    return this.bodies.endSeconds[this.lead];
  }

  /** The doubles that carry a free leg of a whole tick. */
  get packedSize(): number {
    return 4 * this.slots.length + (this.ownStates?.ports.length ?? 0) + this.packedWorkCount;
  }

  /** On a leg of no length, after the structure's forces have changed. */
  heedForces(): void {
    this.hasForce = this.structure.coordinates.some(({ input }) => input !== 0);
  }

  plan(endSeconds: number, restingForces: readonly number[] | undefined): void {
    const error = this.tryToPlan(endSeconds, restingForces);
    if (error) throw error;
  }

  tryToPlan(endSeconds: number, restingForces: readonly number[] | undefined): PendulumError | undefined {
    this.begin(restingForces, false);
    const isLikelyRead = this.keepsPath && !restingForces;
    if (isLikelyRead) this.keepsPath = false;
    flight.endSeconds = flight.untilSeconds = endSeconds;
    flight.path = isLikelyRead || this.bodies.onLegEnd ? (this.path ??= new Path()) : undefined;
    if (!flight.fly(this)) return flightError(this.bodies, this.structure, flight.pose);
    this.takeEnd();
    return undefined;
  }

  /** For a free leg whose end the kernel has left in the columns. */
  takeWork(values: Float64Array, from: number, stride: number): void {
    const { work, packedWorkCount } = this;
    this.begin(undefined, false);
    for (let place = 0; place < packedWorkCount; place++) work[place] = values[from + stride * place];
  }

  /** It is a free leg to the tick's end, and nothing is known of it at that moment. */
  needsFlightTo(atSeconds: number): boolean {
    if (atSeconds === this.glimpseSeconds || this.restingForces || this.path?.isEmpty === false) return false;
    return this.endSeconds === TICK_SECONDS && !this.standsAtStart(atSeconds);
  }

  takeGlimpse(atSeconds: number, glimpses: Glimpses, from: number): void {
    this.glimpses = glimpses;
    this.glimpseFrom = from;
    this.glimpseSeconds = atSeconds;
  }

  private takeEnd(): void {
    const { slots, work } = this;
    const { endSeconds, endAngle, endVelocity, endSin, endCos, topSpeed, topAcceleration } = this.bodies;
    const { lane } = flight;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      const first = firstPortOf(index);
      endSeconds[slot] = flight.endSeconds;
      endAngle[slot] = lane.get(first + PORT.position);
      endVelocity[slot] = lane.get(first + PORT.velocity);
      endSin[slot] = lane.get(first + PORT.sin);
      endCos[slot] = lane.get(first + PORT.cos);
      topSpeed[slot] = flight.topSpeed[index];
      topAcceleration[slot] = flight.topAcceleration[index];
    }
    this.ownStates?.take(lane, 'end');
    if (!this.hasWork && !this.restingForces) return;
    for (let place = 0; place < this.flightProgram.terms.length; place++) work[place] = flight.work[place];
  }

  /** Its velocities must be 0. */
  planStill(endSeconds: number): void {
    const { bodies } = this;
    this.begin(undefined, true);
    for (const { slot } of this.structure.coordinates) {
      bodies.endSeconds[slot] = endSeconds;
      bodies.endAngle[slot] = bodies.angle[slot];
      bodies.topSpeed[slot] = bodies.topAcceleration[slot] = 0;
    }
  }

  pack(out: Float64Array, from: number): void {
    const { endAngle, endVelocity, topSpeed, topAcceleration } = this.bodies;
    let at = from;
    for (const { slot } of this.structure.coordinates) {
      out[at++] = endAngle[slot];
      out[at++] = endVelocity[slot];
      out[at++] = topSpeed[slot];
      out[at++] = topAcceleration[slot];
    }
    if (this.ownStates) at = this.ownStates.pack(out, at);
    for (let place = 0; place < this.packedWorkCount; place++) out[at++] = this.work[place];
  }

  adopt(endSeconds: number, packed: Float64Array, from: number, turn: Motion): void {
    const { bodies, work } = this;
    this.begin(undefined, false);
    let at = from;
    for (const { slot, isAngle } of this.structure.coordinates) {
      bodies.endSeconds[slot] = endSeconds;
      turn.angle = bodies.endAngle[slot] = packed[at++];
      bodies.endVelocity[slot] = packed[at++];
      bodies.topSpeed[slot] = packed[at++];
      bodies.topAcceleration[slot] = packed[at++];
      if (!isAngle) continue;
      sinCos(turn);
      bodies.endSin[slot] = turn.sin;
      bodies.endCos[slot] = turn.cos;
    }
    if (this.ownStates) at = this.ownStates.adopt(packed, at);
    for (let place = 0; place < this.packedWorkCount; place++) work[place] = packed[at++];
  }

  /** Makes any flight that reading at that moment needs. */
  prepareToRead(atSeconds: number): void {
    if (atSeconds !== this.glimpseSeconds && !this.standsAtStart(atSeconds) && atSeconds < this.endSeconds)
      this.wholePath();
  }

  /** Sets the angle, velocity, sine and cosine. It may make a flight. */
  read(index: number, atSeconds: number, out: Motion): Motion {
    const { bodies } = this;
    const slot = this.slots[index];
    const isAngle = this.areAngles[index];
    if (atSeconds === this.glimpseSeconds) this.glimpses?.read(this.glimpseFrom, index, out);
    else if (this.standsAtStart(atSeconds)) {
      out.angle = bodies.angle[slot];
      out.velocity = bodies.velocity[slot];
      out.sin = bodies.sin[slot];
      out.cos = bodies.cos[slot];
    } else if (atSeconds >= this.endSeconds) {
      out.angle = bodies.endAngle[slot];
      out.velocity = bodies.endVelocity[slot];
      out.sin = bodies.endSin[slot];
      out.cos = bodies.endCos[slot];
    } else {
      this.wholePath().read(index, atSeconds, out);
      if (isAngle) sinCos(out);
    }
    if (!isAngle) {
      out.sin = 0;
      out.cos = 1;
    }
    return out;
  }

  /** By its place among the parts' own states. It may make a flight. */
  ownStateAt(place: number, atSeconds: number): number {
    if (!this.ownStates) return NaN;
    if (this.standsAtStart(atSeconds)) return this.ownStates.cells[place].start;
    if (atSeconds >= this.endSeconds) return this.ownStates.cells[place].end;
    const { series, ports } = this.ownStates;
    if (place >= series.length) return this.wholePath().steadyState(ports.length - place, atSeconds);
    this.wholePath().read(this.slots.length + place, atSeconds, ofOwnState);
    return ofOwnState.velocity;
  }

  reversalSeconds({ index }: Coordinate): number[] {
    return this.standsAtStart(Infinity)
      ? []
      : this.wholePath().reversalSeconds(index, this.endSeconds, this.structure.mayJump);
  }

  /** Each is just after one. Any piece may begin with a jump. */
  jumpSeconds(): readonly number[] {
    if (!this.structure.mayJump || this.standsAtStart(Infinity)) return NO_MOMENTS;
    return this.wholePath()
      .startsOfPieces()
      .map((seconds) => seconds + AFTER_JUMP_SECONDS);
  }

  limitSeconds({ slot, index, parent, limits }: Coordinate, way: number): number {
    if (!limits || this.standsAtStart(Infinity)) return Infinity;
    const { angle, topSpeed } = this.bodies;
    const limit = limits[way < 0 ? 0 : 1];
    const room = way * (limit - (angle[slot] - (parent ? angle[parent.slot] : 0)));
    const reach = (topSpeed[slot] + (parent ? topSpeed[parent.slot] : 0)) * (this.endSeconds - this.startSeconds);
    if (room > reach || reach === 0) return Infinity;
    return this.wholePath().limitSeconds(index, parent?.index, way, limit, this.endSeconds);
  }

  /** If that moment is within the leg, the flight ends there. */
  book(atSeconds: number, ledger: Ledger): void {
    if (this.standsAtStart(atSeconds)) return;
    if (atSeconds === this.glimpseSeconds) this.bookGlimpse(ledger);
    else if (atSeconds < this.endSeconds) {
      this.flyAgain(atSeconds, undefined);
      this.bookWork(flight.work, ledger);
    } else if (this.hasWork || this.restingForces) this.bookWork(this.work, ledger);
  }

  cut(atSeconds: number, ledger: Ledger): void {
    const { slots } = this;
    const { lane } = flight;
    const hasMoved = !this.standsAtStart(atSeconds);
    const isAtEnd = atSeconds >= this.endSeconds;
    this.book(atSeconds, ledger);
    const { startSeconds, endSeconds, angle, velocity, sin, cos, endAngle, endVelocity, endSin, endCos } = this.bodies;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      startSeconds[slot] = endSeconds[slot] = atSeconds;
      if (!hasMoved) continue;
      if (atSeconds === this.glimpseSeconds) this.glimpses?.read(this.glimpseFrom, index, atCut);
      else {
        const first = firstPortOf(index);
        atCut.angle = isAtEnd ? endAngle[slot] : lane.get(first + PORT.position);
        atCut.velocity = isAtEnd ? endVelocity[slot] : lane.get(first + PORT.velocity);
        atCut.sin = isAtEnd ? endSin[slot] : lane.get(first + PORT.sin);
        atCut.cos = isAtEnd ? endCos[slot] : lane.get(first + PORT.cos);
      }
      angle[slot] = atCut.angle;
      velocity[slot] = atCut.velocity;
      sin[slot] = atCut.sin;
      cos[slot] = atCut.cos;
    }
    if (hasMoved && isAtEnd) this.ownStates?.finish();
    else if (hasMoved) this.ownStates?.take(lane, 'start');
    this.begin(undefined, false);
  }

  /** A cut at the end of the tick, which then counts as the start of the next. */
  finishTick(ledger: Ledger): void {
    const { slots } = this;
    const {
      startSeconds,
      endSeconds,
      interruptions,
      angle,
      velocity,
      sin,
      cos,
      endAngle,
      endVelocity,
      endSin,
      endCos,
    } = this.bodies;
    const hasMoved = !this.standsAtStart(TICK_SECONDS);
    if (hasMoved && (this.hasWork || this.restingForces)) this.bookWork(this.work, ledger);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      startSeconds[slot] = endSeconds[slot] = interruptions[slot] = 0;
      if (!hasMoved) continue;
      angle[slot] = endAngle[slot];
      velocity[slot] = endVelocity[slot];
      sin[slot] = endSin[slot];
      cos[slot] = endCos[slot];
    }
    if (hasMoved) this.ownStates?.finish();
    this.begin(undefined, false);
  }

  private get packedWorkCount(): number {
    return this.hasWork ? this.flightProgram.terms.length : 0;
  }

  private bookWork(work: ArrayLike<number>, ledger: Ledger): void {
    const { terms } = this.flightProgram;
    for (let place = 0; place < terms.length; place++) if (work[place] !== 0) book(ledger, terms[place], work[place]);
  }

  private bookGlimpse(ledger: Ledger): void {
    const { terms } = this.flightProgram;
    for (let place = 0; place < this.packedWorkCount; place++) {
      const work = this.glimpses?.workOf(this.glimpseFrom, place) ?? 0;
      if (work !== 0) book(ledger, terms[place], work);
    }
  }

  private begin(restingForces: readonly number[] | undefined, isStill: boolean): void {
    this.restingForces = restingForces;
    this.isStill = isStill;
    this.glimpseSeconds = NaN;
    this.path?.clear();
  }

  private standsAtStart(atSeconds: number): boolean {
    const { startSeconds } = this;
    return atSeconds <= startSeconds || this.endSeconds <= startSeconds || this.isStill;
  }

  private wholePath(): Path {
    this.keepsPath = true;
    const path = (this.path ??= new Path());
    if (!path.isEmpty) return path;
    try {
      this.flyAgain(this.endSeconds, path);
    } catch (error) {
      // It ran out of its budget, and half a path would pass for a whole one.
      path.clear();
      throw error;
    }
    return path;
  }

  private flyAgain(untilSeconds: number, path: Path | undefined): void {
    flight.endSeconds = this.endSeconds;
    flight.untilSeconds = untilSeconds;
    flight.path = path;
    if (!flight.fly(this)) throw flightError(this.bodies, this.structure, flight.pose);
  }
}
