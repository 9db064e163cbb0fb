// One column's values with their times, from a table's rows: run by run, and only between --from and --to.
import { extent, median } from 'd3-array';
import { PendulumError } from '../../core/basics/errors.js';
import type { ShownUnit } from '../../core/scenario/display-units.js';
import { describeValue } from '../../core/scenario/input-checks.js';
import { type ColumnChoice, nameOf, statedUnit } from './choose-columns.js';
import { type Column, NOT_UTF8, type Table } from './find-table.js';
import { framesOf, spreadOverStamps } from './frames.js';
import { FRAMES, isOfFrames, isUndecoded, kindOf, partsOf } from './headings.js';
import { type Line, numbersIn } from './line.js';

export const LEAST_POINTS = 10;
/** s. No swing can be followed in longer steps. */
const LONGEST_USUAL_STEP = 0.9;
/** s. Samples that share a coarser time cannot be placed well enough. */
const LONGEST_SHARED_STEP = 0.25;
/** Fewer repeated times than this are left as they are. */
const FEW_REPEATS_SHARE = 0.02;
/** A time that goes back to within this share of a run's start begins another. */
const RESTART_SHARE = 0.1;
const SECONDS: ShownUnit = { name: 's', size: 1 };

export interface Samples {
  times: number[];
  /** As written. */
  values: number[];
  lines: number[];
}

/** A row that gives no sample. It matters only if the time, its own or else the last before it, is fitted. */
interface Omission {
  row: Line;
  time: number | undefined;
  isFault: boolean;
}

export interface Source {
  table: Table;
  rows: Line[];
  /** Without one, each row is the next frame. */
  time: Column | undefined;
  column: Column;
  choice: ColumnChoice;
  warnings: Set<string>;
}

/** The times are in s, and never fall. */
export function runsOf(source: Source): { runs: Samples[]; timeUnit: ShownUnit } {
  const { table, column, choice, warnings } = source;
  const read = rowReader(source);
  const { all, omissions } = readRows(source.rows, read);
  const throwFaultAmong = (some: Omission[]) => some.filter(({ isFault }) => isFault).forEach(({ row }) => read(row));
  if (all.times.length < LEAST_POINTS) {
    throwFaultAmong(omissions);
    const count = `${all.times.length} values with a time`;
    throw table.error(undefined, `${nameOf(column)} has ${count}; at least ${LEAST_POINTS} are needed`);
  }
  const isNewestFirst = all.times.filter((time, at) => time < all.times[at - 1]).length > riseCountOf(all.times);
  const firstTime = all.times[0];
  if (isNewestFirst) for (const list of [all.times, all.values, all.lines]) list.reverse();
  const unit = timeUnitOf(source, all);
  const timeUnit = unit.name === FRAMES.name || unit.size < 1e-6 ? SECONDS : unit;
  const { fromTime = -Infinity, toTime = Infinity } = choice;
  const isFitted = (time: number) => time * unit.size >= fromTime && time * unit.size <= toTime;

  const omitted = omissions.filter(({ time }) => isFitted(time ?? firstTime));
  throwFaultAmong(omitted);
  for (const { row } of omissions) requireSameHeading(source, row, all, isFitted);
  const stacked = partedAtRestarts(all);
  const timeless = omitted.filter(({ row }) => !isBetween(stacked, row));
  if (timeless.length > 0) warnings.add(leftOut(table, timeless[0].row, 'it has no time', timeless.length));

  const runs = stacked.map((run) => {
    const part = fittedPartOf(run, isFitted);
    if (part.times.length >= LEAST_POINTS) return inSeconds(source, part, unit);
    const [first, last] = (extent(run.times) as number[]).map(
      (time) => `${Number(((time * unit.size) / timeUnit.size).toPrecision(12))} ${timeUnit.name}`,
    );
    throw table.error(
      undefined,
      `${column.heading || nameOf(column)} has ${part.times.length} values between --from and --to, and ${LEAST_POINTS} are needed; it runs from ${first} to ${last}`,
    );
  });
  return { runs, timeUnit };
}

const riseCountOf = (times: number[]): number => times.reduce((count, time, at) => count + +(time > times[at - 1]), 0);

const leftOut = (table: Table, line: { number: number }, reason: string, count: number): string =>
  table.located(line, `${reason}, so it is left out${count > 1 ? `, as are ${count - 1} more` : ''}`);

function only(samples: Samples, isKept: (at: number) => boolean): Samples {
  if (samples.times.every((_, at) => isKept(at))) return samples;
  const kept = (list: number[]) => list.filter((_, at) => isKept(at));
  return { times: kept(samples.times), values: kept(samples.values), lines: kept(samples.lines) };
}

/** A stray time among the lines before --from or after --to does not bring its line in. */
function fittedPartOf(run: Samples, isFitted: (time: number) => boolean): Samples {
  const { times } = run;
  let [first, last, count] = [Infinity, -Infinity, 0];
  times.forEach((time, at) => {
    count = isFitted(time) ? count + 1 : 0;
    if (count >= LEAST_POINTS) [first, last] = [Math.min(first, at + 1 - count), at];
  });
  const isStray = (at: number) => (at < first && times[at] > times[first]) || (at > last && times[at] < times[last]);
  return only(run, (at) => isFitted(times[at]) && !isStray(at));
}

/** NaN is a blank, and a row with text for its time has neither. It reports the time before it may throw for the value. */
type ReadRow = (row: Line, onTime?: (time: number) => void) => [time: number, value: number] | undefined;

function rowReader(source: Source): ReadRow {
  const { table, column } = source;
  const [timeIn, valueIn] = [timeReader(source), table.readerOf(column)];
  return (row, onTime) => {
    const time = timeIn(row);
    if (time === undefined) return undefined;
    if (!Number.isNaN(time)) onTime?.(time);
    const value = valueIn(row);
    if (value !== undefined) return [time, value];
    if (Number.isNaN(time)) return undefined;
    const { text } = row.cellAt(column.index);
    const advice = isUndecoded(text) ? NOT_UTF8 : 'it must be a number, or blank';
    throw table.error(row, `${nameOf(column)} is ${describeValue(text)}; ${advice}`);
  };
}

/** Stamps with more digits than a double holds, as ns since 1970 have, are counted from the first. */
function timeReader({ table, rows, time }: Source): (row: Line) => number | undefined {
  if (!time) return (row) => row.number - rows[0].number;
  const read = table.readerOf(time);
  const wholeIn = (row: Line) => {
    const cell = row.cellAt(time.index);
    return cell.kind === 'number' && cell.exponent === '' && /^\d+$/.test(cell.digits)
      ? BigInt(cell.digits)
      : undefined;
  };
  const first = rows.find(({ shape }) => shape.kinds[time.index] === 'number');
  const origin = first && wholeIn(first);
  if (origin === undefined || origin <= Number.MAX_SAFE_INTEGER) return read;
  return (row) => {
    const [value, whole] = [read(row), wholeIn(row)];
    if (value === undefined) return undefined;
    return whole === undefined ? value - Number(origin) : Number(whole - origin);
  };
}

function readRows(rows: Line[], read: ReadRow): { all: Samples; omissions: Omission[] } {
  // Made at their full size, since growing them leaves as much again for the collector.
  const [times, values, lines] = [NaN, NaN, 0].map((blank) => new Array<number>(rows.length).fill(blank));
  const omissions: Omission[] = [];
  let count = 0;
  let time: number | undefined;
  const onTime = (latest: number) => (time = latest);
  for (const row of rows) {
    try {
      const pair = read(row, onTime);
      if (pair && Number.isNaN(pair[1])) continue;
      if (!pair || Number.isNaN(pair[0])) omissions.push({ row, time, isFault: false });
      else {
        times[count] = pair[0];
        values[count] = pair[1];
        lines[count++] = row.number;
      }
    } catch (error) {
      if (!(error instanceof PendulumError)) throw error;
      omissions.push({ row, time, isFault: true });
    }
  }
  times.length = values.length = lines.length = count;
  return { all: { times, values, lines }, omissions };
}

/** Headings further down must mean what the first ones do, if anything under them is fitted. */
function requireSameHeading(
  { table, time, column }: Source,
  row: Line,
  all: Samples,
  isFitted: (time: number) => boolean,
) {
  if (numbersIn(row) > 0) return;
  const columns = time ? [time, column] : [column];
  if (!columns.every(({ index }) => row.shape.kinds[index] === 'text')) return;
  for (const own of columns) {
    const { text } = row.cellAt(own.index);
    const [kind, { unit }] = [kindOf(text), partsOf(text)];
    const differs = kind !== undefined && (kind !== kindOf(own.heading) || unit !== partsOf(own.heading).unit);
    if (differs && all.lines.some((line, at) => line > row.number && isFitted(all.times[at])))
      throw table.error(row, `${nameOf(own)} becomes ${describeValue(text)} here; give what follows a file of its own`);
  }
}

function isBetween(runs: Samples[], { number }: Line): boolean {
  return runs.some(({ lines }, at) => at > 0 && number < lines[0] && number > (runs[at - 1].lines.at(-1) ?? 0));
}

function partedAtRestarts(all: Samples): Samples[] {
  const { times, values, lines } = all;
  const starts = [0];
  for (let at = 1; at < times.length; at++) {
    const start = starts[starts.length - 1];
    if (times[at] >= times[at - 1] || Math.min(at - start, times.length - at) < LEAST_POINTS) continue;
    const reach = RESTART_SHARE * (times[at - 1] - times[start]);
    // After one stray time the next is back where it was, and one stray time before makes no run.
    const isStray = times[at + 1] >= times[at - 1] || times[at] >= times[at - 2];
    if (times[at] <= times[start] + reach && !isStray) starts.push(at);
  }
  if (starts.length === 1) return [all];
  return starts.map((start, run) => {
    const part = (list: number[]) => list.slice(start, starts.at(run + 1));
    return { times: part(times), values: part(values), lines: part(lines) };
  });
}

function timeUnitOf({ table, rows, time, choice }: Source, { times, lines }: Samples): ShownUnit {
  const { frameRate, timeUnit } = choice;
  const inFrames = (): ShownUnit => {
    if (frameRate !== undefined) return { name: FRAMES.name, size: 1 / frameRate };
    throw table.error(undefined, 'its times are frame numbers; give --frame-rate, the frames in a second');
  };
  if (!time) {
    const afterGap = rows.find(({ number }, at) => at > 0 && number > rows[at - 1].number + 1);
    if (!afterGap) return inFrames();
    throw table.error(afterGap, 'the empty line above may be a frame or not; add a column of frame numbers');
  }
  const stated = statedUnit(table, time, 'time', timeUnit);
  if (stated ? stated.name === FRAMES.name : isOfFrames(time.heading)) return inFrames();
  if (stated) return stated;
  const step = usualStepOf(times);
  if (step <= LONGEST_USUAL_STEP) return SECONDS;
  if (frameRate !== undefined && step === 1)
    return riseCountOf(times) > (1 - FEW_REPEATS_SHARE) * (times.length - 1) ? inFrames() : SECONDS;
  if (step === 1 && riseCountOf(times) < times.length / 2) return SECONDS;
  throw table.error(
    { number: lines[1] },
    `the time goes up by ${Number(step.toPrecision(3))} a line, which looks like ms or frames and not s; give --time-unit, such as ms, or frames with --frame-rate`,
  );
}

/** From one time to the next that is later. */
function usualStepOf(times: number[]): number {
  const steps = Float64Array.from(times.slice(1, 10_001), (time, at) => time - times[at]);
  return median(steps.filter((step) => step > 0)) ?? 0;
}

function inSeconds({ table, choice: { frameRate }, warnings }: Source, run: Samples, unit: ShownUnit): Samples {
  const { times, values, lines } = run;
  const lineAt = (at: number) => ({ number: lines[at] });
  const back = times.findIndex((time, at) => time < times[at - 1]);
  if (back >= 0)
    throw table.error(
      lineAt(back),
      `the time goes back, from ${times[back - 1]} to ${times[back]}; if another run begins here, give it a file or columns of its own`,
    );
  if (frameRate !== undefined && unit.name !== FRAMES.name) {
    const found = framesOf(times, frameRate * unit.size);
    if ('unsuitedAt' in found)
      throw table.error(
        lineAt(found.unsuitedAt),
        `the time is ${times[found.unsuitedAt]}, which is no frame's at a --frame-rate of ${frameRate}; correct that, or leave it out`,
      );
    const { frames } = found;
    const sure = only({ ...run, times: frames.map((frame) => frame / frameRate) }, (at) => !Number.isNaN(frames[at]));
    const [unsure, reason] = [lineAt(frames.findIndex(Number.isNaN)), 'frames are missing, and its time suits several'];
    if (sure.times.length < Math.max(LEAST_POINTS, times.length / 2))
      throw table.error(unsure, `${reason}, as most do; check --frame-rate, or give the time more decimals`);
    if (sure.times.length < times.length)
      warnings.add(leftOut(table, unsure, reason, times.length - sure.times.length));
    return sure;
  }
  const repeats = lines.filter((_, at) => times[at] === times[at - 1] && values[at] !== values[at - 1]);
  if (repeats.length <= FEW_REPEATS_SHARE * times.length)
    return unit.size === 1 ? run : { ...run, times: times.map((time) => time * unit.size) };
  const first = { number: repeats[0] };
  const finding = `the time is ${times[lines.indexOf(repeats[0])]} again, and ${repeats.length} lines repeat one so`;
  const step = usualStepOf(times) * unit.size;
  if (step === 0 || step > LONGEST_SHARED_STEP || unit.name === FRAMES.name)
    throw table.error(first, `${finding}; it needs more decimals, --frame-rate, or --time another column`);
  warnings.add(table.located(first, `${finding}; they are spaced evenly about it. --frame-rate places them exactly`));
  return { ...run, times: spreadOverStamps(times).map((time) => time * unit.size) };
}
