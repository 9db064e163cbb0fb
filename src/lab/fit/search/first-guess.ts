// Where a fit starts from. A model whose period is far off would lock on to a wrong one, so the data have the first word.
import { extent } from 'd3-array';
import { CM_PER_METRE } from '../../../core/basics/physics/unit-factors.js';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { hasPartFields } from '../../../core/model/part-fields.js';
import type { Pendulum, Scenario } from '../../../core/model/scenario.js';
import { withValues } from '../../../core/scenario/parse-field-path.js';
import { amplitudeAt, periodRatioAt } from '../../periods/exact-period.js';
import type { Unknown } from '../free-fields.js';
import type { Model } from '../readings/readings.js';
import { hasScale, sensedOf, type Trace } from '../residual-model.js';
import { beginningOf, middleOf, secondHarmonicOf, within } from './signal-estimates.js';

/** Where sensors usually have "down". */
const QUARTER_TURN = Math.PI / 2;
/** rad. Pixels do not tell how wide a swing is. */
const LIKELY_AMPLITUDES = [0.3, 0.8, 1.3];
/** rad. Beyond this a swing lingers at its ends, and its velocity is like no sinusoid. */
const WIDE_AMPLITUDE = 2;

/** Each has the unknowns' values, and then the sensors'. */
export function firstGuesses(model: Model, traces: Trace[], periodSeconds: number): number[][] {
  if (hasScale(traces)) return guessesWithScale(model, traces, periodSeconds);
  const given = model.unknowns.map(({ given: value }) => value);
  const middles = traces.map(middleOf);
  // A peg, a limit, a motor or a formula can make a swing lopsided, so that its mean is not "down".
  const { pendulums, forces } = resolved(model, given);
  const hasParts = forces !== undefined || pendulums.some(hasPartFields);
  const isAngle = traces[0].kind === 'angle';
  const zeroChoices = isAngle ? angleZeros(traces, middles, hasParts) : [middles];
  if (hasParts) zeroChoices.push(middles.map(() => 0));
  if (hasParts && isAngle && middles.some((middle) => Math.abs(middle) > Math.PI))
    zeroChoices.push(middles.map((middle) => middle - wrappedAngle(middle)));
  const guesses = [given, ...matchingPeriod(model, given, periodSeconds)].flatMap((values) =>
    zeroChoices.map((zeros) => startingFrom(model, values, traces, zeros, periodSeconds)),
  );
  return [...guesses, withZeros(model, given, traces), ...wideSwingsBehind(model, given, traces, periodSeconds)];
}

/** A lone pendulum's top speed and period tell its amplitude, and its first speed then tells its angle, but for the side. */
function wideSwingsBehind(model: Model, given: number[], traces: Trace[], periodSeconds: number): number[][] {
  const [trace] = traces;
  if (traces.length > 1 || trace.kind !== 'velocity') return [];
  const [least = 0, most = 0] = extent(within(trace, 0, periodSeconds).values);
  const [topSpeed, zero] = [(most - least) / 2, (most + least) / 2];
  const amplitude = amplitudeAt(topSpeed, periodSeconds);
  if (amplitude < WIDE_AMPLITUDE) return [];
  const values = matchingPeriod(model, given, periodSeconds / periodRatioAt(amplitude)).at(0) ?? given;
  const angularVelocity = trace.values[0] - zero;
  const lean = 2 * Math.asin(Math.sin(amplitude / 2) * Math.sqrt(Math.max(0, 1 - (angularVelocity / topSpeed) ** 2)));
  return [lean, -lean].map((angle) => {
    const start: Partial<Record<string, number>> = { angle, angularVelocity };
    const isOwn = ({ owner }: Unknown) => owner === trace.id || owner === 'all';
    return [...model.unknowns.map((each, at) => (isOwn(each) ? start[each.field] : undefined) ?? values[at]), zero];
  });
}

/** The mean is "down" for a swing, but not for a pendulum that goes over the top, or that a torque holds aside. */
function angleZeros(traces: Trace[], middles: number[], doTurnsCount: boolean): number[][] {
  const isWide = traces.some(({ values }, index) => values.some((value) => Math.abs(value - middles[index]) > 2));
  const turns = isWide ? [0, 1, 2, 3] : [];
  const zerosAt = (down: number) =>
    traces.map(({ values: [first] }) => (doTurnsCount ? down : first - wrappedAngle(first - down)));
  return [middles, ...turns.map((quarters) => zerosAt(quarters * QUARTER_TURN))];
}

/** The guesses for the same traces in cm, at each scale that would make the swing a likely one. */
function guessesWithScale(model: Model, traces: Trace[], periodSeconds: number): number[][] {
  const given = model.unknowns.map(({ given: value }) => value);
  const { pendulums } = resolved(model, matchingPeriod(model, given, periodSeconds).at(0) ?? given);
  const [{ id, values }] = traces;
  const { length } = pendulums.find((pendulum) => pendulum.id === id) ?? pendulums[0];
  const [least = 0, most = 0] = extent(values);
  const firstSwings = traces.map((trace) =>
    within(trace, 0, Math.max(8 * periodSeconds, trace.times.at(100) ?? Infinity)),
  );
  return LIKELY_AMPLITUDES.flatMap((amplitude) => {
    const scale = (most - least) / (2 * length * Math.sin(amplitude));
    const inCm = firstSwings.map((trace) => ({
      ...trace,
      isScaleUnknown: false,
      values: trace.values.map((value) => value / scale),
    }));
    return firstGuesses(model, inCm, periodSeconds).map((guess) => [
      ...guess.map((value, index) => (index < given.length ? value : value * scale)),
      scale,
    ]);
  });
}

/** The pull ripples by 2·g·(1 − cos amplitude) from the speed, and by half as much again from the weight. */
function swingBehind(trace: Trace, gravity: number, periodSeconds: number): [angle: number, angularVelocity: number] {
  const { hasGravity = true, sign = 1 } = trace.accelerometer ?? {};
  const ripple = secondHarmonicOf(trace, 0, periodSeconds);
  const amplitude = Math.acos(Math.max(-0.9, 1 - (2 * ripple.amplitude) / ((hasGravity ? 3 : 2) * gravity)));
  // The pull is least at the ends, and the same at both, so the first is taken to be on the positive side.
  const phase = wrappedAngle(ripple.phase + (sign > 0 ? Math.PI : 0)) / 2;
  return [amplitude * Math.cos(phase), (-2 * Math.PI * amplitude * Math.sin(phase)) / periodSeconds];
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
  traces.forEach((trace, index) => {
    const { id, kind } = trace;
    const pendulum = pendulums.find((each) => each.id === id);
    if (kind === 'y' || !pendulum) return;
    const [value, rate] = beginnings[index];
    const above = beginnings[traces.findIndex((other) => other.id === pendulum.parent && other.kind === 'x')] ?? [0, 0];
    const lengthCm = lengths.get(pendulum.id) ?? lengths.get('all') ?? pendulum.length;
    const lean = Math.asin(Math.max(-0.99, Math.min(0.99, (value - above[0]) / lengthCm)));
    const [angle, angularVelocity] =
      kind === 'acceleration'
        ? swingBehind(trace, pendulum.gravity, periodSeconds)
        : {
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
  if (traces[0].kind === 'x' || traces[0].kind === 'acceleration') return withZeros(model, values, traces);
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
  const started = withValues(scenario, unknowns, values);
  return [...values, ...traces.map((trace) => trace.values[0] - sensedOf(started, trace, trace.times.slice(0, 1))[0])];
}
