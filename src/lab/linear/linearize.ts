// A scene's linear model. Its mechanisms do not feel each other, so each is worked out alone.
import { Matrix } from 'ml-matrix';
import { badInput } from '../../core/basics/errors.js';
import { Simulation } from '../../core/engine/simulation.js';
import type { Scenario } from '../../core/model/scenario.js';
import { shortened } from '../../core/scenario/input-checks.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { sizeOf } from './algebra/poles.js';
import { sampled } from './algebra/zero-order-hold.js';
import { type Block, modesOf, stabilityOf } from './modes.js';
import { briefly, nameOf, SI_UNITS } from './names.js';
import { omissionsOf } from './omissions.js';
import { operatingPointOf } from './operating-point.js';
import { contactWarnings, placedAt } from './placing.js';
import { Plant } from './plant.js';
import { scenarioAsked, smoothed } from './prepare-scenario.js';
import { bodiesIn, inputsOf, outputsOf } from './signals.js';
import type { Complex, LinearModel, LinearRequest, Mode } from './types.js';

/** The work grows as the cube of their number, and this many take seconds. */
const MOST_BODIES = 100;

export interface Linearised {
  model: LinearModel;
  /** With its bodies where the model is taken. */
  placed: Scenario;
}

export function linearize(input: ScenarioInput, request: LinearRequest = {}): Linearised {
  const { atStart = false, rate } = request;
  if (rate !== undefined && !(rate > 0)) throw badInput(`--rate is ${rate}; it must be above 0 Hz`);
  const { scenario, warnings } = scenarioAsked(input, request);
  const bodyCount = bodiesIn(scenario).length;
  if (bodyCount > MOST_BODIES)
    throw badInput(`the scenario has ${bodyCount} pendulums and carts; a linear model has at most ${MOST_BODIES}`);
  const { world } = Simulation.load(smoothed(scenario));
  const inputs = inputsOf(scenario, world.bodies, request.inputs);
  const points = Plant.allIn(world, inputs).map((plant) => operatingPointOf(plant, atStart));
  const blocks = points.filter(({ states }) => states.length > 0);
  if (blocks.length === 0) throw badInput('the scenario has nothing that moves freely, and so no linear model');

  const states = inOrder(scenario, new Set(blocks.flatMap((block) => block.states)));
  const outputs = outputsOf(scenario, states, request.outputs);
  const spectra = blocks.map((block) => modesOf(block, outputs));
  const ofStates = (numbers: Record<string, number>) =>
    Object.fromEntries(states.flatMap((name) => (name in numbers ? [[name, numbers[name]]] : [])));
  const withStatesInOrder = (mode: Mode) => ({ ...mode, shape: ofStates(mode.shape), phase: ofStates(mode.phase) });
  const modes = spectra
    .flatMap((each) => each.modes)
    .map(withStatesInOrder)
    .sort((p, q) => byRisingSize(p.eigenvalue, q.eigenvalue));
  const eigenvalues = spectra.flatMap((each) => each.eigenvalues).sort(byRisingSize);
  const merged = (key: 'values' | 'rates') => Object.fromEntries(points.flatMap((point) => Object.entries(point[key])));
  const placed = placedAt(scenario, merged('values'));
  const inputNames = inputs.map(({ name }) => name);
  const model: LinearModel = {
    equilibrium: ofStates(merged('values')),
    stability: points.every(({ isEquilibrium }) => isEquilibrium)
      ? stabilityOf(
          modes,
          points.some(({ isDegenerate }) => isDegenerate),
        )
      : null,
    ...(atStart && { rates: ofStates(merged('rates')) }),
    states,
    inputs: inputNames,
    outputs,
    formulas: (scenario.forces ?? []).map(({ id }) => id),
    ...(rate !== undefined && { samplePeriod: 1 / rate }),
    ...joined(rate === undefined ? blocks : blocks.map((block) => heldAt(block, rate)), states, inputNames),
    C: outputs.map((output) => states.map((state) => Number(state === output))),
    D: outputs.map(() => inputs.map(() => 0)),
    eigenvalues: rate === undefined ? eigenvalues : eigenvalues.map((value) => afterSeconds(value, 1 / rate)),
    modes,
    controllable: modes.every(({ controllable }) => controllable),
    observable: modes.every(({ observable }) => observable),
    warnings: [
      ...warnings,
      ...shortened(points.flatMap((point) => point.warnings)),
      ...omissionsOf(placed, inputs, states, outputs),
      ...shortened(contactWarnings(scenario, placed)),
      ...aliasingWarnings(modes, rate),
    ],
  };
  return { model, placed };
}

/** Rounding does not decide between two of one size: a growth comes before its decay, and others keep their order. */
function byRisingSize(p: Complex, q: Complex): number {
  const beyondRounding = (difference: number) => (Math.abs(difference) > 1e-12 * sizeOf(p) ? difference : 0);
  return beyondRounding(sizeOf(p) - sizeOf(q)) || beyondRounding(q.real - p.real);
}

function inOrder({ pendulums, carts }: Scenario, states: ReadonlySet<string>): string[] {
  const bodies = [...pendulums.toSorted((p, q) => p.id - q.id), ...carts];
  return bodies
    .flatMap(({ id }) => Object.keys(SI_UNITS).map((field) => nameOf(id, field)))
    .filter((name) => states.has(name));
}

function joined(blocks: readonly Block[], states: string[], inputs: string[]): Pick<LinearModel, 'A' | 'B'> {
  const [a, b] = [new Matrix(states.length, states.length), new Matrix(states.length, inputs.length)];
  for (const block of blocks) {
    const rows = block.states.map((name) => states.indexOf(name));
    rows.forEach((row, at) => {
      rows.forEach((column, place) => a.set(row, column, block.a.get(at, place) + 0));
      block.inputs.forEach((name, place) => b.set(row, inputs.indexOf(name), block.b.get(at, place) + 0));
    });
  }
  return { A: a.to2DArray(), B: b.to2DArray() };
}

function heldAt(block: Block, rate: number): Block {
  const { a, b } = sampled(block.a, block.b, 1 / rate);
  if (![...a.to1DArray(), ...b.to1DArray()].every(Number.isFinite))
    throw badInput(`--rate ${rate} Hz is too slow: between two samples, the model grows past any number`);
  return { ...block, a, b };
}

function afterSeconds({ real, imaginary }: Complex, seconds: number): Complex {
  const size = Math.exp(real * seconds);
  return { real: size * Math.cos(imaginary * seconds), imaginary: size * Math.sin(imaginary * seconds) };
}

function aliasingWarnings(modes: readonly Mode[], rate = Infinity): string[] {
  const fast = modes.find(({ eigenvalue }) => eigenvalue.imaginary >= Math.PI * rate * (1 - 1e-9));
  return fast
    ? [
        `the mode of ${briefly(fast.frequency)} Hz is not below half the rate, so samples take it for a slower one; whether it can be controlled and observed is said of the unsampled model`,
      ]
    : [];
}
