// A mechanism with its variational equations, beside the one that runs. It only reads the bodies, and only as it is built.
import { Motion } from '../../../basics/physics/body-motion.js';
import { CM_PER_METRE } from '../../../basics/physics/unit-factors.js';
import type { FormulaInput } from '../../../formula/expression.js';
import type { BodyId } from '../../../model/control-loop-types.js';
import { Coordinate } from '../../../parts/coordinates/coordinate.js';
import type { Part } from '../../../parts/part.js';
import type { OwnState } from '../../../parts/own-state.js';
import { Pose, type Posable } from '../../../parts/pose.js';
import type { Bodies } from '../../bodies/bodies.js';
import { portOfInput, Structure } from '../build-parts.js';
import { flightError } from '../flight/flight-errors.js';
import { flight } from '../flight/fly-in-pieces.js';
import { Leg } from '../flight/planned-leg.js';
import type { InputPort, Lane } from '../../../series/program-inputs-outputs.js';
import { type Probe, Probes } from './probes.js';
import { Variations } from './variations.js';
import { logarithm } from '../../../basics/physics/elementary-functions.js';

/** One number of a mechanism's state. */
export interface StateVariable {
  body: BodyId;
  /** As a state calls it. */
  field: string;
  /** A metre, or whatever its SI unit is, in the scenario's unit. */
  siUnit: number;
  /** `prescribed`: only inputs move it, as for a servo or a hoist with no formula. `string`: a stretch that is locked while taut. */
  kind: 'free' | 'prescribed' | 'string';
}

export interface VariedInput {
  slot: number;
  input: FormulaInput;
}

/** In the scenario's units, by variable. */
export interface Linearisation {
  rates: number[];
  /** By rate, and then by variable or by input. */
  byState: number[][];
  byInput: number[][];
}

/** What changes cannot be followed through. */
export interface Break {
  slot: number;
  kind: 'sticking' | 'slack' | 'atPivot';
}

/** Of its length. A bob this near to its pivot may be taken through it at a stroke. */
const AT_PIVOT_SHARE = 1e-6;

const FIELDS = {
  turning: ['angle', 'angularVelocity'],
  cart: ['position', 'velocity'],
  winch: ['length', 'hoistSpeed'],
  stretch: ['stretch', 'stretchVelocity'],
};

class StatePose extends Pose {
  state: readonly number[] = [];

  constructor(
    private readonly offsets: readonly number[],
    private readonly ownStates: (state: OwnState) => number,
  ) {
    super();
  }

  read({ index, isAngle }: Posable, out: Motion): Motion {
    const position = this.state[2 * index] - this.offsets[2 * index];
    out.set(isAngle ? position : 0, this.state[2 * index + 1]).angle = position;
    return out;
  }

  stateOf(state: OwnState): number {
    return this.ownStates(state);
  }
}

export class VariedMechanism {
  /** Each coordinate's position and speed, and then the parts' own states. */
  readonly variables: readonly StateVariable[];
  readonly structure: Structure;
  readonly variations: Variations;
  readonly probes: Probes;
  /** By variable: what it is at a coordinate of 0. */
  readonly offsets: readonly number[];
  private readonly leg: Leg;
  private readonly pose: StatePose;
  private readonly inputUnits: number[] = [];

  /** Of that slot's mechanism, which may be a lone pendulum. It knows no limits and no pegs. */
  constructor(
    private readonly bodies: Bodies,
    private readonly lead: number,
    directionCount = 1,
    inputs: readonly (VariedInput | InputPort)[] = [],
    probes: readonly Probe[] = [],
  ) {
    const made: [Probes, Variations][] = [];
    const accessories = bodies.assemblyOf(lead)?.accessories ?? [];
    const setting = { pegs: [], heedsLimits: false };
    this.structure = new Structure(bodies, bodies.slotsWith(lead), accessories, setting, (parts, ports) => {
      const coordinates = parts.filter((part) => part instanceof Coordinate);
      const inputPorts = inputs.map((each) =>
        typeof each === 'number'
          ? { port: each, unit: 1 }
          : portOfInput(coordinates[bodies.coordinateIndex[each.slot]], each.input),
      );
      const probed = new Probes(bodies, probes, parts, ports);
      this.inputUnits.push(...inputPorts.map(({ unit }) => unit));
      const varied = {
        coordinates,
        ownStates: smoothStatesOf(parts),
        inputs: inputPorts.map(({ port }) => port),
        steps: parts.flatMap(({ steps }) => steps ?? []),
        oscillators: parts.flatMap(({ oscillator }) => oscillator ?? []),
        probes: probed.outputs,
      };
      made.push([probed, new Variations(varied, directionCount, ports)]);
      return made[0];
    });
    [[this.probes, this.variations]] = made;
    this.leg = new Leg(bodies, this.structure);
    const { coordinates, parts } = this.structure;
    const ownStates: readonly OwnState[] = smoothStatesOf(parts);
    this.variables = [
      ...coordinates.flatMap((coordinate) => this.variablesOf(coordinate)),
      ...coordinates.flatMap(({ slot, reporters }) =>
        smoothStatesOf(reporters).map(({ field }): StateVariable => ({
          body: this.idOf(slot),
          field,
          siUnit: 1,
          kind: 'free',
        })),
      ),
    ];
    this.offsets = coordinates.flatMap(({ slot }) => [
      bodies.roleOf(slot) === 'winch' ? bodies.length[bodies.ownerOf(slot)] : 0,
      0,
    ]);
    this.pose = new StatePose(
      this.offsets,
      (state) => this.pose.state[2 * coordinates.length + ownStates.indexOf(state)],
    );
  }

  /** That of the mechanism that runs, at that moment of its leg. */
  stateAt(atSeconds: number): number[] {
    const { bodies } = this;
    const motion = new Motion();
    const state = this.structure.coordinates.flatMap(({ slot, index }) => [
      bodies.motionAt(slot, atSeconds, motion).angle + this.offsets[2 * index],
      motion.velocity,
    ]);
    const assembly = bodies.assemblyOf(this.lead);
    while (assembly && state.length < this.variables.length)
      state.push(assembly.ownStateAt(state.length - this.offsets.length, atSeconds));
    return state;
  }

  /** At the start of the present tick. Throws where the equations have no value. */
  linearised(state: readonly number[]): Linearisation {
    const { variations, structure } = this;
    const { inputs: given } = structure.ports;
    const { lane } = flight;
    const [{ starts, series, inputs }] = variations.directions;
    const ratesWith = (port: number, size: number): number[] => {
      given[port] = size;
      const hasSeries = flight.expand(this.leg, this.posed(state, this.bodies.tick, 0), []);
      given[port] = 0;
      if (!hasSeries) throw flightError(this.bodies, structure, flight.pose);
      // Adding 0 turns −0 into 0.
      return series.map((output) => lane.term(output, 1) + 0);
    };
    const byRate = (columns: number[][]): number[][] => starts.map((_, row) => columns.map((column) => column[row]));
    const byInput = byRate(inputs.map((port, at) => ratesWith(port, this.inputUnits[at])));
    const byState = byRate(starts.map((port) => ratesWith(port, 1)));
    const rates = variations.series.map((port, at) => (port === undefined ? state[at + 1] : lane.term(port, 1)));
    return { rates, byState, byInput };
  }

  /** How fast each variable changes at that moment. Nothing where the equations have no value. */
  ratesAt(state: readonly number[], tick: number, atSeconds: number): number[] | undefined {
    if (!flight.expand(this.leg, this.posed(state, tick, atSeconds), [])) return undefined;
    return this.variations.series.map((port, at) => (port === undefined ? state[at + 1] : flight.lane.term(port, 1)));
  }

  /** Takes the state and the changes on, from one moment to another that counts from the same tick. Returns the state. */
  fly(state: readonly number[], tick: number, fromSeconds: number, toSeconds: number, roughness = 1): number[] {
    const { variations, structure } = this;
    const { lane } = flight;
    if (!flight.flyFrom(this.leg, this.posed(state, tick, fromSeconds), toSeconds, roughness))
      throw flightError(this.bodies, structure, flight.pose);
    for (const { ports } of variations.directions)
      for (const port of ports) structure.ports.inputs[port] = lane.get(port);
    return variations.starts.map((port, at) => lane.get(port) + (this.offsets.at(at) ?? 0));
  }

  /** In the piece that the lane holds. */
  breakIn(lane: Lane): Break | undefined {
    const { coordinates, extensibleLinks } = this.structure;
    for (const { slot, sticking } of coordinates) {
      if (!sticking) continue;
      const isFree = lane.get(sticking.freedom) !== 0;
      if (this.bodies.roleOf(slot) === undefined ? !isFree : isFree)
        return { slot, kind: isFree ? 'slack' : 'sticking' };
    }
    for (const { slot, length, outputs } of extensibleLinks)
      if (lane.term(outputs.reach, 0) < AT_PIVOT_SHARE * length) return { slot, kind: 'atPivot' };
    return undefined;
  }

  /** A flight counts as one run of its program. Telling of its other pieces has the program compiled when that repays. */
  countPieces(count: number): void {
    this.leg.flightProgram.program.workspace(count);
  }

  /** Of the volume that momenta span, for a unit of that of the speeds. */
  logarithmOfMomentumVolume(state: readonly number[], tick: number, atSeconds: number): number {
    if (!flight.expand(this.leg, this.posed(state, tick, atSeconds), []))
      throw flightError(this.bodies, this.structure, flight.pose);
    return this.leg.massMatrix.freeInversePivots(flight.lane.inputs()).reduce((sum, each) => sum - logarithm(each), 0);
  }

  private posed(state: readonly number[], tick: number, atSeconds: number): Pose {
    return Object.assign(this.pose, { state, tick, atSeconds });
  }

  private idOf(slot: number): BodyId {
    const { bodies } = this;
    return bodies.rails.get(slot)?.id ?? bodies.rank[bodies.ownerOf(slot)];
  }

  private variablesOf({ slot, turns, isPrescribed, formulas, sticking }: Coordinate): StateVariable[] {
    const role = this.bodies.roleOf(slot);
    const fields = role === 'winch' || role === 'stretch' ? FIELDS[role] : turns ? FIELDS.turning : FIELDS.cart;
    const kind = isPrescribed && formulas.length === 0 ? 'prescribed' : role && sticking ? 'string' : 'free';
    return fields.map((field) => ({ body: this.idOf(slot), field, siUnit: turns ? 1 : CM_PER_METRE, kind }));
  }
}

const smoothStatesOf = (parts: readonly Part[]): Required<OwnState>[] =>
  parts.flatMap(({ ownStates = [] }) =>
    ownStates.filter((state): state is Required<OwnState> => state.series !== undefined),
  );
