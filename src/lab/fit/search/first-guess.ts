// Where a fit starts from. A model whose period is far off would lock on to a wrong one, so the data have the first word.
import { CM_PER_METRE } from '../../../core/basics/physics/unit-factors.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { hasPartFields } from '../../../core/model/part-fields.js';
import type { Pendulum, Scenario } from '../../../core/model/scenario.js';
import { withValues } from '../../../core/scenario/parse-field-path.js';
import { predict } from '../readings/predict.js';
import type { Model } from '../readings/readings.js';
import type { Trace } from '../residual-model.js';
import { beginningOf, middleOf } from './signal-estimates.js';

/** Where sensors usually have "down". */
const QUARTER_TURN = Math.PI / 2;

/** Each has the unknowns' values, and then each trace's zero. */
export function firstGuesses(model: Model, traces: Trace[], periodSeconds: number): number[][] {
  const given = model.unknowns.map(({ given: value }) => value);
  const middles = traces.map(middleOf);
  const zeroChoices = traces[0].kind === 'angle' ? angleZeros(traces, middles) : [middles];
  // A peg, a limit, a motor or a formula can make a swing lopsided, so that its mean is not "down".
  const { pendulums, forces } = resolved(model, given);
  const hasParts = forces !== undefined || pendulums.some(hasPartFields);
  if (hasParts) zeroChoices.push(middles.map(() => 0));
  const guesses = [given, ...matchingPeriod(model, given, periodSeconds)].flatMap((values) =>
    zeroChoices.map((zeros) => startingFrom(model, values, traces, zeros, periodSeconds)),
  );
  return [...guesses, withZeros(model, given, traces)];
}

/** The mean is "down" for a swing, but not for a pendulum that goes over the top, or that a torque holds aside. */
function angleZeros(traces: Trace[], middles: number[]): number[][] {
  const isWide = traces.some(({ values }, index) => values.some((value) => Math.abs(value - middles[index]) > 2));
  const turns = isWide ? [0, 1, 2, 3] : [];
  return [middles, ...turns.map((quarters) => middles.map(() => quarters * QUARTER_TURN))];
}

/** For one pendulum whose length or gravity is free: that which gives a point mass this period. */
function matchingPeriod({ scenario, unknowns }: Model, given: number[], periodSeconds: number): number[][] {
  const { pendulums } = resolved({ scenario, unknowns }, given);
  const index = ['length', 'gravity']
    .map((name) => unknowns.findIndex(({ field }) => field === name))
    .find((at) => at >= 0);
  if (index === undefined || unknowns.filter(({ field }) => field === 'angle').length > 1) return [];
  const { owner, field } = unknowns[index];
  const pendulum = pendulums.find(({ id }) => id === owner) ?? pendulums[0];
  const { length, gravity } = pendulum;
  const lengthOverGravity = CM_PER_METRE * (periodSeconds / (2 * Math.PI)) ** 2;
  // The second is for a wide swing, which takes longer.
  const guesses = [1, 0.5].map((share) =>
    given.with(index, field === 'length' ? share * lengthOverGravity * gravity : length / (share * lengthOverGravity)),
  );
  // Its other fields may rule such a length out, as a pump that is longer does.
  return hasPartFields(pendulum) ? guesses.filter((guess) => isRunnable({ scenario, unknowns }, guess)) : guesses;
}

function isRunnable(model: Model, values: number[]): boolean {
  try {
    resolved(model, values);
    return true;
  } catch (error) {
    if (error instanceof PendulumError) return false;
    throw error;
  }
}

function resolved({ scenario, unknowns }: Model, values: number[]): Scenario {
  return new LocalEngine(withValues(scenario, unknowns, values)).simulation.scenario;
}

function startingFrom(
  model: Model,
  given: number[],
  traces: Trace[],
  zeros: number[],
  periodSeconds: number,
): number[] {
  const values = [...given];
  const lengths = new Map(
    model.unknowns.flatMap(({ field, owner }, index) => (field === 'length' ? [[owner, given[index]]] : [])),
  );
  const { pendulums, carts } = resolved(
    model,
    model.unknowns.map(({ given: value }) => value),
  );
  const beginnings = traces.map((trace, index) => beginningOf(trace, zeros[index], periodSeconds));
  traces.forEach(({ id, kind }, index) => {
    const pendulum = pendulums.find((each) => each.id === id);
    if (kind === 'y' || !pendulum) return;
    const [value, rate] = beginnings[index];
    const above = beginnings[traces.findIndex((other) => other.id === pendulum.parent && other.kind === 'x')] ?? [0, 0];
    const lengthCm = lengths.get(pendulum.id) ?? lengths.get('all') ?? pendulum.length;
    const lean = Math.asin(Math.max(-0.99, Math.min(0.99, (value - above[0]) / lengthCm)));
    const [angle, angularVelocity] = {
      angle: [value, rate],
      velocity: [Math.max(-3, Math.min(3, -rate * (periodSeconds / (2 * Math.PI)) ** 2)), value],
      x: [lean, (rate - above[1]) / (lengthCm * Math.cos(lean))],
    }[kind];
    model.unknowns.forEach(({ field, owner }, at) => {
      if (owner !== id && owner !== 'all') return;
      if (field === 'angle') values[at] = pendulum.parent === undefined ? withinLimits(angle, pendulum) : angle;
      if (field === 'angularVelocity') values[at] = angularVelocity;
    });
  });
  if (traces[0].kind === 'x') return withZeros(model, values, traces);
  // An arm has no "down": it starts where the scenario has it.
  const zeroOf = ({ id, kind, values: [first] }: Trace, index: number): number => {
    const arm = carts.find((cart) => cart.id === id);
    if (!arm) return zeros[index];
    return kind === 'angle' ? first - (arm.angle ?? 0) : 0;
  };
  return [...values, ...traces.map(zeroOf)];
}

const withinLimits = (angle: number, { minAngle = -Infinity, maxAngle = Infinity }: Pendulum): number =>
  Math.max(minAngle, Math.min(maxAngle, angle));

/** Those at which the model begins where the traces do. */
function withZeros({ scenario, unknowns }: Model, values: number[], traces: Trace[]): number[] {
  const beginnings = traces.map((trace) => ({ ...trace, times: trace.times.slice(0, 1) }));
  const readings = predict(withValues(scenario, unknowns, values), beginnings);
  return [...values, ...traces.map((trace, index) => trace.values[0] - readings[index])];
}
