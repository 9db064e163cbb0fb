// One mechanism's equations and their exact derivatives, in SI units.
import { PendulumError } from '../../core/basics/errors.js';
import { flight } from '../../core/dynamics/assembly/flight/fly-in-pieces.js';
import { type StateVariable, VariedMechanism } from '../../core/dynamics/assembly/variations/varied-mechanism.js';
import type { World } from '../../core/engine/world.js';
import { SignSwitch } from '../../core/parts/sign-switch.js';
import { nameOf } from './names.js';
import type { Input } from './signals.js';

/** Of the largest in its row. A derivative this small is what rounding leaves of 0, as of sin π. */
const ROUNDING_SHARE = 1e-15;
/** A switch whose argument is smaller is at its kink. */
const AT_KINK = 1e-10;
/** Over so short a way, a smooth slope changes by less than this share. */
const [NUDGE, SMOOTH_SHARE] = [1e-11, 1e-3];

export interface Variable extends StateVariable {
  name: string;
}

export interface Slopes {
  rates: number[];
  byState: number[][];
  byInput: number[][];
}

export class Plant {
  readonly variables: readonly Variable[];
  readonly start: readonly number[];
  private readonly mechanism: VariedMechanism;

  private constructor(
    { bodies }: World,
    lead: number,
    readonly inputs: readonly Input[],
  ) {
    this.mechanism = new VariedMechanism(bodies, lead, 1, inputs);
    this.variables = this.mechanism.variables.map((each) => ({ ...each, name: nameOf(each.body, each.field) }));
    this.start = this.mechanism.stateAt(0).map((value, at) => value / this.variables[at].siUnit);
  }

  static allIn(world: World, inputs: readonly Input[]): Plant[] {
    const { bodies } = world;
    for (const { slot, input } of inputs) {
      if (input !== 'hoistAcceleration' || bodies.fittingOf(slot, 'winch') !== undefined) continue;
      // A winch that has yet to move is left out of its mechanism.
      for (const value of [1, 0]) world.setInput(slot, value, input);
    }
    const inputsOf = (lead: number) => inputs.filter(({ slot }) => bodies.leadOf(slot) === lead);
    return [...bodies.loneSlots, ...bodies.assemblyLeads].map((lead) => new Plant(world, lead, inputsOf(lead)));
  }

  /** The places of the variables that pass the test. */
  where(test: (variable: Variable, at: number) => boolean): number[] {
    return this.variables.flatMap((variable, at) => (test(variable, at) ? at : []));
  }

  /** Throws where the equations have no value. */
  slopesAt(state: readonly number[]): Slopes {
    const units = this.variables.map(({ siUnit }) => siUnit);
    const { rates, byState, byInput } = this.mechanism.linearised(state.map((value, at) => value * units[at]));
    return {
      rates: rates.map((rate, row) => rate / units[row] + 0),
      byState: byState.map((slopes, row) => tidied(slopes.map((slope, at) => (slope * units[at]) / units[row]))),
      byInput: byInput.map((slopes, row) => slopes.map((slope) => slope / units[row])),
    };
  }

  slopesIfAnyAt(state: readonly number[]): Slopes | undefined {
    try {
      const slopes = this.slopesAt(state);
      return [slopes.rates, ...slopes.byState].every((row) => row.every(Number.isFinite)) ? slopes : undefined;
    } catch (error) {
      if (error instanceof PendulumError) return undefined;
      throw error;
    }
  }

  /** The names of the formulas that have no one slope there, as where an abs, sign, min or max switches. */
  kinksAt(state: readonly number[]): string[] {
    const { formulas } = this.mechanism.structure;
    if (formulas.length === 0) return [];
    const slopes = this.slopesAt(state);
    const isAtKink = (guard: object) =>
      guard instanceof SignSwitch && Math.abs(flight.lane.term(guard.argument, 0)) < AT_KINK;
    const names = formulas.flatMap(({ name, guards }) => (guards.some(isAtKink) ? name : []));
    return names.length > 0 || this.isSmoothAt(state, slopes) ? names : ['a formula'];
  }

  /** A root at 0 has no switch to show that it is not. */
  private isSmoothAt(state: readonly number[], { byState }: Slopes): boolean {
    const nudged = state.map((value, at) => value + (this.variables[at].kind === 'free' ? (at + 1) * NUDGE : 0));
    const beside = this.slopesIfAnyAt(nudged);
    if (!beside) return false;
    return beside.byState.every((row, at) => {
      const most = SMOOTH_SHARE * Math.max(1, ...byState[at].map(Math.abs));
      return row.every((slope, column) => Math.abs(slope - byState[at][column]) <= most);
    });
  }
}

function tidied(slopes: number[]): number[] {
  const least = ROUNDING_SHARE * Math.max(...slopes.map(Math.abs));
  return slopes.map((slope) => (Math.abs(slope) <= least ? 0 : slope));
}
