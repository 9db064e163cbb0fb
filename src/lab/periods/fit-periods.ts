// Finds g from a table of lengths and timed swings.
import { groups, mean } from 'd3-array';
import { badInput } from '../../core/basics/errors.js';
import { type ShownUnit, ShownUnits } from '../../core/scenario/display-units.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { type OtherAnswer, widenedBy } from '../fit/doubts/other-answer.js';
import type { Quality } from '../fit/doubts/quality.js';
import type { Parameter } from '../fit/parameters.js';
import { type FitNumbers, withUncertainty } from '../fit/format-fit-numbers.js';
import { nameOf } from '../recordings/choose-columns.js';
import type { Table } from '../recordings/find-table.js';
import { doubtsOfGravity, isOfAPlanet } from './doubt-gravity.js';
import { type FittedLine, fitLine } from './fit-line.js';
import { readTrials, smallPeriodOf, smallSwingsIn, type Trial } from './read-trials.js';
import { PERIOD_OPTIONS, type PeriodChoice } from './recognise.js';
import { type Slip, slipsIn } from './slips.js';

/** g in m/s², times the slope of T² in s² against L in cm. */
const GRAVITY_TIMES_SLOPE = (2 * Math.PI) ** 2 / 100;
/** Of the period. */
const POOR_RMS_SHARE = 0.08;
const POOR_LINE_SHARE = 0.04;
const TELLING_DEVIATIONS = 3;
/** A smaller offset is of no use to know, however clear it is. */
const LEAST_TELLING_OFFSET_CM = 0.05;
const SMALL_SWING_RAD = 0.05;
const OWN_OPTIONS: string[] = [...PERIOD_OPTIONS, 'unit', 'timeUnit', 'free', 'sheet'];

export interface PeriodRequest extends PeriodChoice {
  /** `offset`, with or without `gravity`, which is always found. */
  free?: readonly string[];
}

export interface PeriodFit {
  fileName: string;
  numbers: FitNumbers;
  parameters: Parameter[];
  line: FittedLine;
  trials: Trial[];
  leftOut: Trial[];
  lengthUnit: ShownUnit;
  hasAmplitude: boolean;
  /** The first trial's pendulum, under the gravity found. */
  scenario: ScenarioInput;
}

/** Any other option that `request` has is one for a recording, and is refused. */
export function fitPeriods(table: Table, request: PeriodRequest): PeriodFit {
  refuseOtherOptions(table, request);
  const hasOffset = freesOffset(request);
  const read = readTrials(table, request);
  const { lengthUnit, hasAmplitude, warnings } = read;
  const slips = slipsIn(read.trials, hasOffset);
  const leftOut = new Set(slips.map(({ trial }) => trial));
  const trials = read.trials.filter((trial) => !leftOut.has(trial));
  const lengthCount = new Set(trials.map(({ lengthCm }) => lengthCm)).size;
  if (hasOffset && lengthCount < 2)
    throw table.error(undefined, 'it has one length, and an offset can be told from gravity only with two or more');
  const line = fitLine(trials, hasOffset);
  const periodAt = (lengthCm: number) => Math.sqrt(line.slope * (lengthCm + line.offsetCm));
  if (!(line.slope > 0) || line.points.some(({ lengthCm }) => !(periodAt(lengthCm) > 0)))
    throw table.error(
      undefined,
      "the times do not grow with the length as a pendulum's do; check --length and --period",
    );
  const found = parametersOf(line, hasOffset);
  const gravity = found[0].value;
  const offsetHints = hasOffset || lengthCount < 3 ? [] : hintsAtOffset(trials, lengthUnit, gravity);
  const deviations = widenedBy(
    offsetHints,
    found.map(({ uncertainty }) => uncertainty),
  );
  const parameters = found.map((parameter, at) => ({ ...parameter, uncertainty: deviations[at] }));
  const isScattered =
    rmsOf(trials, (trial) => smallPeriodOf(trial) / periodAt(trial.lengthCm) - 1) > POOR_RMS_SHARE ||
    (trials.every(({ swings }) => swings > 1) &&
      rmsOf(line.points, (point) => Math.sqrt(point.squaredPeriod) / periodAt(point.lengthCm) - 1) > POOR_LINE_SHARE);
  const notes = [
    isScattered && "the periods are far from a pendulum's; check each line's length and number of swings",
    ...offsetHints.map(({ warning }) => warning),
    lengthCount === parameters.length &&
      (trials.length === lengthCount
        ? 'there are too few times to show their scatter, so the uncertainty is unknown; time more trials'
        : "there are too few lengths to show a ruler's error, so the uncertainty is the stopwatch's alone; time more lengths"),
    !hasAmplitude &&
      'no amplitude is given, so the swings are taken to be small; if they were of 10°, g is 0.4% more, and if of 20°, 1.5%. Give --amplitude',
  ];
  warnings.push(
    ...doubtsOfGravity(table, gravity, read),
    ...slips.map((slip) => table.located({ number: slip.trial.line }, describeSlip(slip))),
    ...notes.flatMap((note) => (note === false ? [] : table.located(undefined, note))),
  );
  const quality: Quality =
    isScattered || !isOfAPlanet(gravity) ? 'poor' : offsetHints.length > 0 ? 'imperfect' : 'good';
  const missOf = (trial: Trial) => (trial.seconds - smallSwingsIn(trial) * periodAt(trial.lengthCm)) / trial.swings;
  const [{ lengthCm, amplitudeRad }] = trials;
  return {
    fileName: table.fileName,
    numbers: {
      parameters: Object.fromEntries(parameters.map(({ name, ...found }) => [name, found])),
      rms: rmsOf(trials, missOf),
      columns: groups(trials, ({ column }) => column).map(([{ heading, index }, own]) => ({
        name: heading || `column ${index + 1}`,
        count: own.length,
        rms: rmsOf(own, missOf),
        unit: 's',
      })),
      startTime: 0,
      quality,
      hasConverged: true,
      warnings,
    },
    parameters,
    line,
    trials,
    leftOut: [...leftOut],
    lengthUnit,
    hasAmplitude,
    scenario: { pendulums: [{ length: lengthCm + line.offsetCm, angle: amplitudeRad || SMALL_SWING_RAD, gravity }] },
  };
}

const rmsOf = <Item>(items: Item[], missOf: (item: Item) => number): number =>
  Math.sqrt(mean(items, (item) => missOf(item) ** 2) ?? NaN);

function refuseOtherOptions(table: Table, request: PeriodRequest): void {
  const other = Object.entries(request).find(([name, value]) => value !== undefined && !OWN_OPTIONS.includes(name));
  if (!other) return;
  const flag = other[0]
    .replace(/(?<=^from|^to)Time$|(?<=^pendulum|^arm)s$/, '')
    .replace(/[A-Z]/g, '-$&')
    .toLowerCase();
  throw table.error(
    undefined,
    `${flag === 'scenario' ? 'a scenario' : `--${flag}`} is for a recording in time, and means nothing for a table of periods, whose options are --length, --period, --swings and --amplitude`,
  );
}

function freesOffset({ free = ['gravity'] }: PeriodRequest): boolean {
  const other = free.find((name) => name !== 'gravity' && name !== 'offset');
  if (other === undefined && free.length > 0) return free.includes('offset');
  throw badInput(
    `--free has ${other === undefined ? 'nothing' : JSON.stringify(other)}; a table of periods gives gravity, and can also give offset, which is added to each length`,
  );
}

function parametersOf(line: FittedLine, hasOffset: boolean): Parameter[] {
  const value = GRAVITY_TIMES_SLOPE / line.slope;
  const gravity: Parameter = {
    name: 'gravity',
    value,
    uncertainty: (value * line.slopeUncertainty) / line.slope,
    unit: 'm/s²',
  };
  if (!hasOffset) return [gravity];
  return [gravity, { name: 'offset', value: line.offsetCm, uncertainty: line.offsetUncertaintyCm, unit: 'cm' }];
}

function hintsAtOffset(trials: Trial[], lengthUnit: ShownUnit, heldGravity: number): OtherAnswer[] {
  const line = fitLine(trials, true);
  // Few lengths are more often in line by chance.
  const deviations = TELLING_DEVIATIONS + 2 / (line.points.length - 2);
  const leastCm = Math.max(deviations * line.offsetUncertaintyCm, LEAST_TELLING_OFFSET_CM);
  if (!(line.slope > 0 && Math.abs(line.offsetCm) > leastCm)) return [];
  const [gravity, offset] = parametersOf(line, true).map((each) =>
    withUncertainty(each, new ShownUnits(lengthUnit.name)),
  );
  const warning = `the residuals call for adding ${offset} to each length, as when it is not measured to the bob's centre; --free offset does so, and gives g = ${gravity}`;
  return [{ warning, shifts: [GRAVITY_TIMES_SLOPE / line.slope - heldGravity] }];
}

function describeSlip({ trial: { column, swings }, likelySwings }: Slip): string {
  return `${nameOf(column)} is left out, since by the other trials it is the time of ${likelySwings.toFixed(1)} swings and not of ${swings}; they may be miscounted, or a number mistyped`;
}
