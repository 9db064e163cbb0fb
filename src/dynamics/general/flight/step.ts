// The step that a mechanism is on. Its two ends are in the bodies' columns. Most steps are never looked into, so the
// path between them is worked out only when someone asks, by flying the step again.
import { TICK_SECONDS } from '../../../model/time.js';
import type { Bodies } from '../../bodies.js';
import type { Ledger } from '../../ledger.js';
import type { Motion } from '../../motion.js';
import { sinCos } from '../../trig.js';
import { scratch } from '../scratch.js';
import { expanderOf, type Expander } from '../series/expanders.js';
import type { Coordinate, Structure } from '../structure.js';
import { flightError } from './failures.js';
import { flight } from './flight.js';
import { Path } from './path.js';
import { bookWork, WORK_TERMS } from './work-done.js';

export class Step {
  /** By coordinate; nothing in a free flight. */
  restingForces: readonly number[] | undefined;
  /** It is held where it is, whatever the forces. */
  isStill = false;
  private readonly lead: number;
  /** By coordinate. Among thousands of mechanisms, this is in the processor's cache when the structure is not. */
  private readonly slots: readonly number[];
  private path: Path | undefined;
  /** The last step was looked into, so this one probably will be. */
  private keepsPath = false;
  private hasWork: boolean;
  /** That of the whole step, where it is not 0 by construction. */
  private readonly work = new Array<number>(WORK_TERMS).fill(NaN);
  private readonly expander: Expander;

  constructor(
    private readonly bodies: Bodies,
    private readonly structure: Structure,
  ) {
    this.slots = structure.coordinates.map(({ slot }) => slot);
    this.lead = this.slots[0];
    this.hasWork = !structure.isIdeal;
    this.expander = expanderOf(structure);
  }

  get startSeconds(): number {
    return this.bodies.startSeconds[this.lead];
  }

  get endSeconds(): number {
    return this.bodies.endSeconds[this.lead];
  }

  /** The doubles that carry a free step of a whole tick. */
  get packedSize(): number {
    return 4 * this.structure.coordinates.length + (this.hasWork ? WORK_TERMS : 0);
  }

  /** On a step of no length, after the structure's forces have changed. */
  heedForces(): void {
    this.hasWork = !this.structure.isIdeal;
  }

  plan(endSeconds: number, restingForces: readonly number[] | undefined): void {
    const { bodies, work } = this;
    const { coordinates } = this.structure;
    this.begin(restingForces, false);
    if (this.keepsPath && !restingForces) {
      this.path = new Path();
      this.keepsPath = false;
    }
    this.fly(endSeconds, endSeconds, this.path);
    const { position, velocity, sin, cos, topSpeed, topAcceleration } = scratch;
    for (let index = 0; index < coordinates.length; index++) {
      const { slot } = coordinates[index];
      bodies.endSeconds[slot] = endSeconds;
      bodies.endAngle[slot] = position[index];
      bodies.endVelocity[slot] = velocity[index];
      bodies.endSin[slot] = sin[index];
      bodies.endCos[slot] = cos[index];
      bodies.topSpeed[slot] = topSpeed[index];
      bodies.topAcceleration[slot] = topAcceleration[index];
    }
    if (this.hasWork || restingForces) for (let term = 0; term < WORK_TERMS; term++) work[term] = flight.work[term];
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
    if (this.hasWork) for (let term = 0; term < WORK_TERMS; term++) out[at++] = this.work[term];
  }

  adopt(endSeconds: number, packed: Float64Array, from: number, turn: Motion): void {
    const { bodies, work } = this;
    this.begin(undefined, false);
    let at = from;
    for (const { slot, isCart } of this.structure.coordinates) {
      bodies.endSeconds[slot] = endSeconds;
      turn.angle = bodies.endAngle[slot] = packed[at++];
      bodies.endVelocity[slot] = packed[at++];
      bodies.topSpeed[slot] = packed[at++];
      bodies.topAcceleration[slot] = packed[at++];
      if (isCart) continue;
      sinCos(turn);
      bodies.endSin[slot] = turn.sin;
      bodies.endCos[slot] = turn.cos;
    }
    if (this.hasWork) for (let term = 0; term < WORK_TERMS; term++) work[term] = packed[at++];
  }

  /** Sets the angle, velocity, sine and cosine. It may overwrite the scratch. */
  read({ slot, index, isCart }: Coordinate, atSeconds: number, out: Motion): Motion {
    const { bodies } = this;
    if (this.standsAtStart(atSeconds)) {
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
      if (!isCart) sinCos(out);
    }
    if (isCart) {
      out.sin = 0;
      out.cos = 1;
    }
    return out;
  }

  /** Puts the start of the step into the scratch's pose, from one index up to another. */
  poseAtStart(from: number, to: number): void {
    const { bodies } = this;
    const { coordinates } = this.structure;
    const { position, velocity, sin, cos } = scratch;
    for (let index = from; index < to; index++) {
      const { slot, isCart } = coordinates[index];
      position[index] = bodies.angle[slot];
      velocity[index] = bodies.velocity[slot];
      sin[index] = isCart ? 0 : bodies.sin[slot];
      cos[index] = isCart ? 1 : bodies.cos[slot];
    }
  }

  /** If that moment is within the step, this leaves its pose in the scratch. */
  book(atSeconds: number, ledger: Ledger): void {
    if (this.standsAtStart(atSeconds)) return;
    if (atSeconds < this.endSeconds) {
      this.fly(this.endSeconds, atSeconds, undefined);
      bookWork(flight.work, ledger);
    } else if (this.hasWork || this.restingForces) bookWork(this.work, ledger);
  }

  cut(atSeconds: number, ledger: Ledger): void {
    const { bodies } = this;
    const { coordinates } = this.structure;
    const hasMoved = !this.standsAtStart(atSeconds);
    const isAtEnd = atSeconds >= this.endSeconds;
    this.book(atSeconds, ledger);
    for (let index = 0; index < coordinates.length; index++) {
      const { slot } = coordinates[index];
      bodies.startSeconds[slot] = bodies.endSeconds[slot] = atSeconds;
      if (!hasMoved) continue;
      bodies.angle[slot] = isAtEnd ? bodies.endAngle[slot] : scratch.position[index];
      bodies.velocity[slot] = isAtEnd ? bodies.endVelocity[slot] : scratch.velocity[index];
      bodies.sin[slot] = isAtEnd ? bodies.endSin[slot] : scratch.sin[index];
      bodies.cos[slot] = isAtEnd ? bodies.endCos[slot] : scratch.cos[index];
    }
    this.begin(undefined, false);
  }

  /** A cut at the end of the tick, which then counts as the start of the next. */
  finishTick(ledger: Ledger): void {
    const { bodies, slots } = this;
    const hasMoved = !this.standsAtStart(TICK_SECONDS);
    if (hasMoved && (this.hasWork || this.restingForces)) bookWork(this.work, ledger);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      bodies.startSeconds[slot] = bodies.endSeconds[slot] = bodies.interruptions[slot] = 0;
      if (!hasMoved) continue;
      bodies.angle[slot] = bodies.endAngle[slot];
      bodies.velocity[slot] = bodies.endVelocity[slot];
      bodies.sin[slot] = bodies.endSin[slot];
      bodies.cos[slot] = bodies.endCos[slot];
    }
    this.begin(undefined, false);
  }

  private begin(restingForces: readonly number[] | undefined, isStill: boolean): void {
    this.restingForces = restingForces;
    this.isStill = isStill;
    this.path = undefined;
  }

  private standsAtStart(atSeconds: number): boolean {
    const { startSeconds } = this;
    return atSeconds <= startSeconds || this.endSeconds <= startSeconds || this.isStill;
  }

  private wholePath(): Path {
    this.keepsPath = true;
    if (this.path) return this.path;
    const path = new Path();
    this.fly(this.endSeconds, this.endSeconds, path);
    return (this.path = path);
  }

  private fly(endSeconds: number, untilSeconds: number, path: Path | undefined): void {
    const { bodies, structure } = this;
    this.poseAtStart(0, structure.coordinates.length);
    flight.tick = bodies.tick;
    flight.startSeconds = this.startSeconds;
    flight.endSeconds = endSeconds;
    flight.untilSeconds = untilSeconds;
    flight.restingForces = this.restingForces;
    flight.path = path;
    const runaway = flight.fly(structure, this.expander);
    if (runaway) throw flightError(bodies, structure, runaway);
  }
}
