// Finds the numbers of a scenario that make its motion most like a recording.
import { deviation, sum } from 'd3-array';
import { LocalEngine } from '../runs/in-process-engine.js';
import { badInput } from '../../core/basics/errors.js';
import type { Unit } from '../../core/basics/field-table.js';
import { isArm } from '../../core/model/cart-fields.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import { givenOf, hasPartFields } from '../../core/model/part-fields.js';
import { isHoisted } from '../../core/parts/length/length-fields.js';
import { dependsOnTime } from '../measures/mechanism-traits.js';
import { KINDS } from '../recordings/headings.js';
import { type Channel, LEAST_POINTS, type Recording } from '../recordings/recording.js';
import {
  partIdsIn,
  pendulumIdsIn,
  shadowingWarnings,
  type Target,
  withValues,
} from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { doubtsOfResiduals, doubtsOfValues, type FittedTrace } from './doubts/fit-warnings.js';
import { type HeldLoss, LOSS_FIELDS, missingLossOf } from './doubts/missing-loss.js';
import { type Quality, qualityOf, worstOf } from './doubts/quality.js';
import type { Model } from './readings/readings.js';
import { dot, rmsOf } from './search/least-squares.js';
import { problemOf, type Trace } from './residual-model.js';
import { type OnProgress, search } from './search/growing-window-search.js';
import { middleOf, releaseTimeOf, within } from './search/signal-estimates.js';
import { uncertaintiesOf } from './uncertainty/uncertainty.js';
import { checkAngleUnit } from './doubts/unit-check.js';
import { unknownsOf } from './free-fields.js';

const MOST_SECONDS = 20_000;

export interface FitRequest {
  recording: Recording;
  scenario: ScenarioInput;
  free: string[];
  /** Those that the recording's columns are of. By default they are the scenario's first. */
  pendulumIds?: number[];
  /** Those that its last columns are of, after the pendulums'. */
  armIds?: string[];
  /** s, on the recording's clock. */
  fromTime?: number;
  toTime?: number;
  onProgress?: OnProgress;
}

export interface Parameter {
  name: string;
  unit?: Unit;
  value: number;
  /** One standard deviation; Infinity if the data do not fix it. */
  uncertainty: number;
}

export interface Fit {
  /** Those asked for, then the starting state, then each trace's zero. */
  parameters: Parameter[];
  /** Those of the parameters that are a scenario's fields. */
  targets: Target[];
  rms: number;
  quality: Quality;
  hasConverged: boolean;
  /** With the values found. Its time 0 is `startTime` on the recording's clock. */
  scenario: ScenarioInput;
  startTime: number;
  traces: FittedTrace[];
  warnings: string[];
}

/** How many bodies a recording's columns can be of. */
export const mostBodiesIn = (
  { pendulums = [] }: ScenarioInput,
  pendulumIds?: number[],
  armIds: string[] = [],
): number => Math.max(1, (pendulumIds ?? pendulums).length + armIds.length);

export function fit(request: FitRequest): Fit {
  const { recording, scenario, free, onProgress = () => undefined } = request;
  const ids = [...measuredIds(request), ...measuredArmIds(request)];
  const model = { scenario, unknowns: unknownsOf(scenario, free, ids) };
  const warnings = [...recording.warnings, ...free.flatMap((name) => shadowingWarnings(scenario, name))];
  const { startTime, traces } = tracesOf(request, ids, warnings);
  const solution = search(model, traces, onProgress);
  const { values, residuals, hasConverged } = solution;
  warnings.push(...checkAngleUnit(recording.fileName, model, traces, solution));

  const { unknowns } = model;
  let end = 0;
  const fitted = traces.map((trace, index): FittedTrace => {
    const own = residuals.slice(end, (end += trace.times.length)).map((residual) => -residual);
    return { ...trace, zero: values[unknowns.length + index], residuals: own, rms: rmsOf(own) };
  });
  const zeros = traces.map(({ id, kind }) => ({
    name: `${ids.length > 1 ? `${id}.` : ''}zero${kind === 'x' || kind === 'y' ? kind.toUpperCase() : ''}`,
    unit: KINDS[kind].unit,
  }));
  const uncertainties = uncertaintiesOf(
    solution,
    fitted.map(({ values, residuals }) => residuals.map((residual, at) => values[at] - residual)),
  );
  const qualities = fitted.map((trace, index) => qualityOf(trace, uncertainties.errors[index]));
  const parameters = [...unknowns, ...zeros].map(({ name, unit }, index) => ({
    name,
    unit,
    value: values[index],
    uncertainty: uncertainties.deviations[index],
  }));
  if (!hasConverged)
    warnings.push(
      'the fit did not converge, so these are only the best values that it came to. Give a scenario with better first guesses, free fewer fields, or fit a shorter part with --to',
    );
  warnings.push(
    ...doubtsOfValues(
      unknowns,
      parameters.map(({ name }) => name),
      values,
      uncertainties,
    ),
    ...fitted.flatMap((trace, index) => doubtsOfResiduals(recording.fileName, trace, qualities[index])),
  );
  const maxTime = Math.max(...traces.map(({ times }) => Number(times[times.length - 1].toPrecision(12))));
  const found = { ...withValues(scenario, unknowns, values), maxTime };
  const quality = worstOf(qualities);
  const wanderSquares = sum(
    fitted,
    ({ residuals }, index) => dot(residuals, residuals) * uncertainties.errors[index].wanderShare,
  );
  if (wanderSquares > 0) {
    const losses = heldLossesOf({ scenario: found, unknowns }, traces, values.slice(unknowns.length));
    warnings.push(...missingLossOf(solution, wanderSquares, losses));
  }
  return {
    quality,
    parameters,
    targets: unknowns,
    rms: rmsOf(residuals),
    hasConverged,
    scenario: found,
    startTime,
    traces: fitted,
    warnings,
  };
}

function heldLossesOf({ scenario, unknowns }: Model, traces: Trace[], zeros: number[]): HeldLoss[] {
  const ids = traces.map(({ id }) => id);
  return LOSS_FIELDS.flatMap((field) => {
    const held = unknownsOf(scenario, [field], ids).filter(
      (loss) => loss.field === field && !unknowns.some(({ name }) => name === loss.name),
    );
    if (held.length === 0) return [];
    const problem = problemOf({ scenario, unknowns: held }, traces, () => undefined);
    const slopes = problem.at([...held.map(({ given }) => given), ...zeros])?.slopes();
    return slopes ? held.map(({ name }, index) => ({ name, field, slopes: slopes[index] })) : [];
  });
}

function measuredIds({ recording, scenario, pendulumIds, armIds = [] }: FitRequest): number[] {
  const allIds = pendulumIdsIn(scenario);
  const count = Math.max(...recording.channels.map(({ place }) => place + 1)) - armIds.length;
  if (count < 0) throw badInput(`--arm is given ${armIds.length} times, but the recording has fewer columns than that`);
  if (count > allIds.length)
    throw badInput(
      `the recording has ${count} pendulums, but the scenario has ${allIds.length}; give a scenario that has them all`,
    );
  const unknownId = pendulumIds?.find((id) => !allIds.includes(id));
  if (unknownId !== undefined)
    throw badInput(`--pendulum is ${unknownId}; it must be the id of a pendulum in the scenario`);
  if (pendulumIds && new Set(pendulumIds).size !== count)
    throw badInput(`the recording has ${count} pendulums, so give --pendulum as often, with another id each time`);
  return pendulumIds ?? allIds.slice(0, count);
}

function measuredArmIds({ recording, scenario, armIds = [] }: FitRequest): string[] {
  const arms = partIdsIn(scenario, 'cart').filter((_, place) => isArm(scenario.carts?.[place] ?? {}));
  for (const [index, id] of armIds.entries()) {
    if (!arms.includes(id))
      throw badInput(`--arm is ${JSON.stringify(id)}; it must be the id of an arm in the scenario`);
    if (armIds.indexOf(id) < index) throw badInput(`--arm names ${JSON.stringify(id)} twice`);
  }
  if (armIds.length > 0 && recording.channels.some(({ kind }) => kind === 'x' || kind === 'y'))
    throw badInput('--arm needs angles or angular velocities, and the recording has x and y');
  return armIds;
}

function tracesOf({ recording, scenario, fromTime, toTime = Infinity }: FitRequest, ids: BodyId[], warnings: string[]) {
  const { fileName, timeUnit } = recording;
  const shown = (seconds: number) => `${Number((seconds / timeUnit.size).toPrecision(12))} ${timeUnit.name}`;
  const cutTo = (start: number) =>
    recording.channels.map((channel) => {
      const part = within(channel, start, toTime);
      const { name, times } = channel;
      if (part.times.length < LEAST_POINTS)
        throw badInput(
          `${fileName}: ${name} has ${part.times.length} values between --from and --to, and ${LEAST_POINTS} are needed; it runs from ${shown(times[0])} to ${shown(times[times.length - 1])}`,
        );
      if (deviation(part.values) === 0)
        throw badInput(`${fileName}: ${name} never changes, so there is no motion to fit`);
      return part;
    });
  let channels = cutTo(fromTime ?? -Infinity);
  const { pendulums, carts, events, forces = [] } = new LocalEngine(scenario).simulation.scenario;
  const isTimed =
    events.length > 0 ||
    pendulums.some((pendulum) => pendulum.driveFrequency !== 0 || isHoisted(givenOf(pendulum))) ||
    forces.some(dependsOnTime) ||
    carts.some(({ shakeFrequency }) => shakeFrequency);
  const isLone = pendulums.length === 1 && carts.length + forces.length === 0 && !hasPartFields(pendulums[0]);
  const isFreeSwing = !isTimed && isLone && fromTime === undefined;
  const releaseTime = isFreeSwing ? releaseTimeOf(channels[0]) : undefined;
  if (releaseTime !== undefined && within(channels[0], releaseTime, toTime).times.length >= LEAST_POINTS) {
    channels = cutTo(releaseTime);
    warnings.push(
      `${fileName}:${channels[0].lines[0]}: the fit begins here, at ${shown(releaseTime)}, since before that the pendulum may not be swinging freely; --from chooses another start`,
    );
  }
  const startTime = Math.min(...channels.map(({ times }) => times[0]));
  if (isTimed && startTime !== 0)
    warnings.push(
      `the scenario's time 0 is put at the first value, at ${shown(startTime)}, and its drives, hoists, formulas and events count from there`,
    );
  const traces = channels.map((channel): Trace => ({
    ...channel,
    id: ids[channel.place],
    times: channel.times.map((time) => time - startTime),
  }));
  const seconds = Math.max(...traces.map(({ times }) => times[times.length - 1]));
  if (seconds > MOST_SECONDS)
    throw badInput(
      `${fileName}: it lasts ${Math.round(seconds)} s, and a fit takes at most ${MOST_SECONDS}; check --time-unit, or give --to`,
    );
  if (!isUpsideDown(traces)) return { startTime, traces };
  warnings.push(`${fileName}: y is least at the ends of the swing, so it is read as pointing down, as in a picture`);
  return {
    startTime,
    traces: traces.map((trace) => (trace.kind === 'y' ? { ...trace, values: trace.values.map((y) => -y) } : trace)),
  };
}

/** A bob rises as it swings out. */
function isUpsideDown(channels: Channel[]): boolean {
  const [x, y] = (['x', 'y'] as const).map((kind) => channels.find((channel) => channel.kind === kind));
  if (!x || !y) return false;
  const heights = new Map(y.lines.map((line, index) => [line, y.values[index]]));
  const [middleX, middleY] = [middleOf(x), middleOf(y)];
  return (
    x.values.reduce(
      (sum, value, index) => sum + (value - middleX) ** 2 * ((heights.get(x.lines[index]) ?? middleY) - middleY),
      0,
    ) < 0
  );
}
