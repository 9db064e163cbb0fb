// Neighbours of one mechanism's motion: small changes of its state, flown by the variational equations. After every piece
// they are made orthogonal and of length 1 again, in SI units, and what that takes out is their growth.
import { refusal } from '../../core/basics/errors.js';
import { logarithm } from '../../core/basics/physics/elementary-functions.js';
import { nameOf } from '../../core/dynamics/assembly/flight/flight-errors.js';
import { VariedMechanism } from '../../core/dynamics/assembly/variations/varied-mechanism.js';
import type { Bodies } from '../../core/dynamics/bodies/bodies.js';
import type { Lane } from '../../core/series/program-inputs-outputs.js';
import type { BodyId } from '../../core/model/control-loop-types.js';

export type Wanted = 'all' | 'largest';

/** Each flight is short and starts from the run's own state, so for the largest exponent alone, pieces may err by 10⁻¹¹. */
const ROUGHNESS = 2_000;
/** The program grows with the square of this. */
const MOST_VARIABLES_FOR_ALL = 40;
/** Its multiples fall in no pattern, so a direction made of them has a share of every mode, as an axis may not. */
const GOLDEN_SHARE = 0.6180339887498949;

export const cannotFollow = (cause: string): Error => refusal(`Lyapunov exponents cannot be given, since ${cause}`);

export class Neighbours {
  /** By direction: the logarithm of its growth so far. */
  readonly logarithms: number[];
  /** Where the next flight starts. */
  state: number[] = [];
  private mechanism: VariedMechanism;
  /** The places of the variables that can differ between neighbours. */
  private readonly places: readonly number[];

  constructor(
    private readonly bodies: Bodies,
    readonly lead: number,
    private readonly wanted: Wanted,
  ) {
    const { variables } = new VariedMechanism(bodies, lead);
    const places = (this.places = variables.flatMap(({ kind }, place) => (kind === 'free' ? place : [])));
    if (wanted === 'all' && places.length > MOST_VARIABLES_FOR_ALL)
      throw cannotFollow(
        `the mechanism of ${nameOf(bodies, lead)} has ${places.length} states, and the whole spectrum takes at most ${MOST_VARIABLES_FOR_ALL}; a sweep's --measure lyapunov gives the largest`,
      );
    this.logarithms = (wanted === 'all' ? places : places.slice(0, 1)).map(() => 0);
    this.mechanism = this.built();
    const { structure, variations } = this.mechanism;
    variations.directions.forEach(({ starts }, direction) => {
      places.forEach((place, at) => {
        const share = (((at + 1) * (direction + 1) * GOLDEN_SHARE) % 1) + (at === direction ? places.length : 0);
        structure.ports.inputs[starts[place]] = share * variables[place].siUnit;
      });
    });
  }

  /** Returns the state that it comes to. */
  fly(tick: number, fromSeconds: number, toSeconds: number): number[] {
    return this.mechanism.fly(this.state, tick, fromSeconds, toSeconds, this.wanted === 'all' ? 1 : ROUGHNESS);
  }

  /**
   * With the volume counted in momenta, which an ideal machine keeps exactly. In speeds it breathes with the pose, and the
   * exponents would add up to 0 only in the limit.
   */
  canonicalLogarithms(tick: number, atSeconds: number): number[] {
    const share = this.mechanism.logarithmOfMomentumVolume(this.state, tick, atSeconds) / this.places.length;
    return this.logarithms.map((each) => each + share);
  }

  hasFreeState(body: BodyId, fields: readonly string[]): boolean {
    const { variables } = this.mechanism;
    return this.places.some((place) => variables[place].body === body && fields.includes(variables[place].field));
  }

  /** That of the mechanism that runs. */
  stateAt(atSeconds: number): number[] {
    return this.mechanism.stateAt(atSeconds);
  }

  /** After its fields have changed. False if it has other states now. */
  takeUpChanges(): boolean {
    const [before, after] = [this.mechanism, this.built()];
    if (JSON.stringify(before.variables) !== JSON.stringify(after.variables)) return false;
    after.variations.directions.forEach(({ starts }, direction) => {
      const old = before.variations.directions[direction].starts;
      starts.forEach((port, at) => (after.structure.ports.inputs[port] = before.structure.ports.inputs[old[at]]));
    });
    this.mechanism = after;
    return true;
  }

  private built(): VariedMechanism {
    const mechanism = new VariedMechanism(this.bodies, this.lead, this.logarithms.length);
    mechanism.variations.afterPiece = (lane) => {
      this.requireSmooth(lane);
      this.orthonormalise(lane);
    };
    return mechanism;
  }

  private requireSmooth(lane: Lane): void {
    const found = this.mechanism.breakIn(lane);
    if (!found) return;
    const name = nameOf(this.bodies, found.slot);
    const causes = {
      slack: `the string of ${name} goes slack, and its snap is an impact; give it a stiffness`,
      sticking: `dry friction makes ${name} stick, which brings neighbouring motions together at once; use damping`,
      atPivot: `${name} passes through its own pivot, where it has no angle`,
    };
    throw cannotFollow(causes[found.kind]);
  }

  private orthonormalise(lane: Lane): void {
    const { places, logarithms } = this;
    const { variables, variations } = this.mechanism;
    const { directions } = variations;
    const dot = (p: number, q: number): number => {
      let sum = 0;
      for (const place of places) {
        const { siUnit } = variables[place];
        sum += (lane.get(directions[p].starts[place]) * lane.get(directions[q].starts[place])) / (siUnit * siUnit);
      }
      return sum;
    };
    directions.forEach(({ ports }, own) => {
      for (let earlier = 0; earlier < own; earlier++) {
        const [share, others] = [dot(own, earlier), directions[earlier].ports];
        ports.forEach((port, at) => lane.set(port, lane.get(port) - share * lane.get(others[at])));
      }
      const length = Math.sqrt(dot(own, own));
      for (const port of ports) lane.set(port, lane.get(port) / length);
      logarithms[own] += logarithm(length);
    });
  }
}
