import * as z from 'zod';
import { badInput } from '../core/basics/errors.js';
import { LIMITS } from '../core/basics/limits.js';
import { objectOf, parse } from '../core/scenario/input-checks.js';
import { type ScenarioInput, scenarioSchema } from '../core/scenario/schema.js';
import { pendulumId } from '../core/scenario/schema-from-field-table.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import { ONE_PENDULUM, USUALLY_FITTED } from '../lab/default-scenario.js';
import type { FitNumbers } from '../lab/fit/format-fit-numbers.js';
import { withOptionNames } from './flags-to-option-names.js';

/** By its heading, or by its number from 1. */
type Column = string | number;
/** A file's content: text, or the bytes of text or of an .xlsx workbook. */
type Content = string | Uint8Array;

export interface FitOptions {
  /** The model, with the first guesses. Default: one pendulum. */
  scenario?: ScenarioInput;
  /** The fields to find, such as `length`, `1.mass` or a parameter's name. Default: length and damping. With none it only compares. */
  free?: readonly string[];
  /** Where the headings do not say which column is which. A list has one for each pendulum. */
  time?: Column;
  angle?: Column | readonly Column[];
  velocity?: Column | readonly Column[];
  /** Along the string, with or without gravity. */
  acceleration?: Column | readonly Column[];
  x?: Column | readonly Column[];
  y?: Column | readonly Column[];
  /** For a table of periods, which gives `gravity`, and `offset` if that is free. `period` has one for each trial. */
  length?: Column;
  period?: Column | readonly Column[];
  /** How many swings each time is of, or the heading of a column that says. */
  swings?: number | string;
  /** A column, or one angle with its unit, such as "20deg". Default: small. */
  amplitude?: Column;
  /** Where the headings have none. */
  unit?: string;
  timeUnit?: string;
  /** Frames in a second, for frame numbers or for times that are rounded. */
  frameRate?: number;
  /** Of an encoder whose counts are the angle. */
  countsPerTurn?: number;
  /** Of a workbook, by name or by number from 1. */
  sheet?: string | number | readonly (string | number)[];
  /** Only this one of a file's runs, from 1. Default: all together. */
  run?: number;
  /** The ids of those that the columns are of. Default: the scenario's first. */
  pendulums?: readonly number[];
  /** The ids of the arms that the last columns are of. */
  arms?: readonly string[];
  /** s, on the recording's clock. */
  fromTime?: number;
  toTime?: number;
}

export interface FitResult extends FitNumbers {
  /** With the values found. */
  scenario: ScenarioInput;
}

const text = z.string({ error: 'text' });
const seconds = z.number({ error: 'a number of seconds' });
const COLUMN = "a column's heading, or its number from 1";
const column = z.union([z.string(), z.int()], { error: COLUMN }).transform(String);
const columns = z.union([column.transform((one) => [one]), z.array(column)], { error: `${COLUMN}, or a list of them` });
const optionsSchema = objectOf({
  scenario: scenarioSchema,
  free: z.array(text, { error: 'a list of fields, such as ["length", "1.mass"]' }),
  time: column,
  angle: columns,
  velocity: columns,
  acceleration: columns,
  x: columns,
  y: columns,
  length: column,
  period: columns,
  swings: z.union([z.number(), z.string()], { error: "a number, or a column's heading" }).transform(String),
  amplitude: z.union([z.string(), z.int()], { error: `${COLUMN}, or an angle such as "20deg"` }).transform(String),
  unit: text,
  timeUnit: text,
  frameRate: z.number({ error: 'a number' }),
  countsPerTurn: z.number({ error: 'a number' }),
  sheet: z.union([column.transform((one) => [one]), z.array(column)], {
    error: "a sheet's name or number, or a list of them",
  }),
  run: z.int({ error: 'a whole number' }),
  pendulums: z.array(pendulumId, { error: 'a list of ids' }),
  arms: z.array(text, { error: 'a list of ids' }),
  fromTime: seconds,
  toTime: seconds,
}).partial();
const tableSchema = z.union([z.string(), z.instanceof(Uint8Array)], { error: "a file's content, as text or bytes" });

/** Finds the fields that make a model follow a table of times and values, or several, as `pendulum fit` does, in this thread. */
export async function fit(recording: Content | readonly Content[], options: FitOptions = {}): Promise<FitResult> {
  const { result, warnings } = await fitInFull(recording, options);
  return { ...result, warnings };
}

/** With all that its figure needs. */
export function fitInFull(
  recording: Content | readonly Content[],
  options: FitOptions,
  fileNames: (string | undefined)[] = [],
) {
  return withOptionNames(async () => {
    const contents: unknown[] = Array.isArray(recording) ? recording : [recording];
    if (contents.length === 0) throw badInput('the list of recordings is empty');
    const files = contents.map((each, index) => {
      const name = contents.length > 1 ? `recording ${index + 1}` : 'the recording';
      const content = parse(tableSchema, each, name);
      if (content.length > LIMITS.fileBytes) throw badInput(`${name} is larger than ${LIMITS.fileBytes} bytes`);
      if (typeof content === 'string' && !/[\r\n]/.test(content))
        throw badInput(`${name} has one line; it must be a file's content, not its path`);
      return { content, fileName: fileNames.at(index) ?? name };
    });
    const checked = parse(optionsSchema, options, 'the options');
    const { free = USUALLY_FITTED, pendulums: pendulumIds, arms: armIds, fromTime, toTime } = checked;
    const { scenario = ONE_PENDULUM } = options;
    // Loaded here, so that a program that never fits starts no slower.
    const [lab, { numbersOf }, { readData }] = await Promise.all([
      import('../lab/fit/fit.js'),
      import('../lab/fit/format-fit-numbers.js'),
      import('../lab/fit/read-data.js'),
    ]);
    const read = await readData(files, checked, lab.mostBodiesIn(scenario, pendulumIds, armIds));
    if (!Array.isArray(read)) {
      const periods = (await import('../lab/periods/fit-periods.js')).fitPeriods(read, checked);
      const { numbers } = periods;
      return { result: { ...numbers, scenario: periods.scenario }, periods, warnings: numbers.warnings };
    }
    const found = lab.fit({ recordings: read, scenario, free, pendulumIds, armIds, fromTime, toTime });
    return {
      result: { ...numbersOf(found), scenario: found.scenario },
      found,
      warnings: [...unitWarningsOf(scenario), ...found.warnings],
    };
  });
}
