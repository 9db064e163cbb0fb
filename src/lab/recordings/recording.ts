// From a file's tables to measured motion. It does no I/O, so the dashboard uses it too.
import { extent, maxIndex, median } from 'd3-array';
import { badInput } from '../../core/basics/errors.js';
import type { ShownUnit } from '../../core/scenario/display-units.js';
import {
  checkChoice,
  type Chosen,
  type ColumnChoice,
  motionColumns,
  type MotionKind,
  nameOf,
  statedUnit,
} from './choose-columns.js';
import type { Table } from './find-table.js';
import { COUNTS, KINDS, PIXELS } from './headings.js';
import { type Content, tablesIn } from './open-file.js';
import { runsOf, type Samples } from './samples.js';
import { columnOfPendulum, rowsByPendulum } from './trajectory-file.js';

export { LEAST_POINTS } from './samples.js';

/** A counter of 16 or 32 bits that passes 0 jumps by nearly so much. */
const COUNTER_SIZES = [2 ** 16, 2 ** 32];
/** Along a string, gravity and the swing together come to this many m/s², and never to as many g. */
const [LEAST_USUAL_PULL, MOST_USUAL_PULL] = [6, 30];

/** One column's values, in rad, rad/s, m/s² or cm, at times in s that never fall. */
export interface Channel {
  name: string;
  kind: MotionKind;
  /** Which of the measured pendulums it is of, from 0. */
  place: number;
  unit: ShownUnit;
  isUnitStated: boolean;
  /** It is an x or a y in pixels, and its values are as written. */
  isScaleUnknown?: boolean;
  times: number[];
  /** An angle's are in the turns that they were written in. */
  values: number[];
  lines: number[];
}

export interface Recording {
  fileName: string;
  channels: Channel[];
  timeUnit: ShownUnit;
  warnings: string[];
}

/** One recording for each run that the file holds. */
export function parseRuns(content: Content, fileName: string, choice: ColumnChoice, pendulumCount = 1): Recording[] {
  return runsIn(tablesIn(content, fileName, choice.sheet), choice, pendulumCount);
}

/** The tables are one file's. */
export function runsIn(tables: Table[], choice: ColumnChoice, pendulumCount: number): Recording[] {
  checkChoice(choice);
  const runs = tables.flatMap((table) =>
    motionColumns(table, choice, pendulumCount).flatMap((chosen) => stackedRunsIn(table, chosen, choice)),
  );
  if (choice.run === undefined) return runs;
  if (Number.isInteger(choice.run) && choice.run >= 1 && choice.run <= runs.length) return [runs[choice.run - 1]];
  throw badInput(`${tables[0].fileName}: --run is ${choice.run}; it must be from 1 to ${runs.length}`);
}

function stackedRunsIn(table: Table, chosen: Chosen[], choice: ColumnChoice): Recording[] {
  const warnings = new Set(table.warnings);
  const units = chosen.map((each) => unitOf(table, each, choice));
  const groups = rowsByPendulum(table);
  const columns = groups.flatMap((rows, id) =>
    chosen.map((ofTable, index) => {
      const each = { ...ofTable, column: columnOfPendulum(table, rows, ofTable, choice, warnings) };
      const { runs, timeUnit } = runsOf({ table, rows, ...each, choice, warnings });
      const channels = runs.map((samples) => {
        const channel = channelOf(table, samples, each, units[index]);
        return groups.length > 1 ? { ...channel, name: `${channel.name} of id ${id}`, place: id } : channel;
      });
      return { channels, timeUnit };
    }),
  );
  const [{ channels: first, timeUnit }] = columns;
  if (columns.some(({ channels }) => channels.length !== first.length))
    throw table.error(undefined, 'its columns hold different numbers of runs; give each run a file of its own');
  return first.map((_, run) => ({
    fileName: table.fileName,
    channels: columns.map(({ channels }) => channels[run]),
    timeUnit,
    warnings: run === 0 || choice.run !== undefined ? [...warnings] : [],
  }));
}

function unitOf(table: Table, { column, kind }: Chosen, { unit, countsPerTurn }: ColumnChoice): ShownUnit | undefined {
  const isAngular = kind === 'angle' || kind === 'velocity';
  if (countsPerTurn !== undefined && !isAngular)
    throw table.error(undefined, `--counts-per-turn is for an angle, and ${nameOf(column)} is read as --${kind}`);
  const stated = statedUnit(table, column, kind, unit);
  const isCounted = stated?.name.startsWith(COUNTS.name);
  if (countsPerTurn === undefined) {
    if (isCounted) throw table.error(undefined, `${nameOf(column)} is in an encoder's counts; give --counts-per-turn`);
    return stated;
  }
  if (stated && !isCounted)
    throw table.error(undefined, `${nameOf(column)} is in ${stated.name}, so leave --counts-per-turn out`);
  return { name: COUNTS.name + (kind === 'velocity' ? '/s' : ''), size: (2 * Math.PI) / countsPerTurn };
}

function requirePlainUnit(table: Table, { values, lines }: Samples, { column, kind }: Chosen): void {
  const unsaid = `nothing says what unit ${nameOf(column)} is in`;
  if (kind === 'x' || kind === 'y') throw table.error(undefined, `${unsaid}; give --unit m, cm, mm or px`);
  if (kind === 'acceleration') {
    const usual = Math.abs(median(values) ?? 0);
    if (usual < LEAST_USUAL_PULL || usual > MOST_USUAL_PULL)
      throw table.error(undefined, `${unsaid}; give --unit m/s2, or --unit g`);
  }
  // A sensor's zero may be anywhere, so only the width of a swing tells.
  const [least = 0, most = 0] = extent(values);
  if (kind !== 'angle' || most - least <= 2.05 * Math.PI) return;
  const widest = maxIndex(values, Math.abs);
  throw table.error(
    { number: lines[widest] },
    `${nameOf(column)} is ${values[widest]}, which looks like degrees, but nothing gives its unit; give --unit deg, --unit rad or --counts-per-turn`,
  );
}

function undoOverflows(counts: number[], radPerCount: number): void {
  for (const size of COUNTER_SIZES.filter((each) => each * radPerCount > 4 * Math.PI))
    for (let at = 1; at < counts.length; at++) {
      const rise = counts[at] - counts[at - 1];
      const overflow = size * Math.round(rise / size);
      if (Math.abs(rise - overflow) * radPerCount < Math.PI / 2) counts[at] -= overflow;
    }
}

function channelOf(table: Table, samples: Samples, chosen: Chosen, stated: ShownUnit | undefined): Channel {
  const { column, kind, place } = chosen;
  if (!stated) requirePlainUnit(table, samples, chosen);
  const unit = stated ?? { name: KINDS[kind].unit, size: 1 };
  const { times, values, lines } = samples;
  if (unit.name === COUNTS.name) undoOverflows(values, unit.size);
  for (let at = 0; at < values.length; at++) values[at] *= unit.size;
  return {
    name: column.heading || `column ${column.index + 1}`,
    kind,
    place,
    unit,
    isUnitStated: stated !== undefined,
    ...(unit === PIXELS && { isScaleUnknown: true }),
    times,
    values,
    lines,
  };
}
