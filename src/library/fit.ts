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

export interface FitOptions {
  /** The model, with the first guesses. Default: one pendulum. */
  scenario?: ScenarioInput;
  /** The fields to find, such as `length`, `1.mass` or a parameter's name. Default: length and damping. With none it only compares. */
  free?: readonly string[];
  /** Where the headings do not say which column is which. A list has one for each pendulum. */
  time?: Column;
  angle?: Column | readonly Column[];
  velocity?: Column | readonly Column[];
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
  x: columns,
  y: columns,
  length: column,
  period: columns,
  swings: z.union([z.number(), z.string()], { error: "a number, or a column's heading" }).transform(String),
  amplitude: z.union([z.string(), z.int()], { error: `${COLUMN}, or an angle such as "20deg"` }).transform(String),
  unit: text,
  timeUnit: text,
  pendulums: z.array(pendulumId, { error: 'a list of ids' }),
  arms: z.array(text, { error: 'a list of ids' }),
  fromTime: seconds,
  toTime: seconds,
}).partial();
const tableSchema = z.union([z.string(), z.instanceof(Uint8Array)], { error: "a file's content, as text or bytes" });

/** Finds the fields that make a model follow a table of times and values, as `pendulum fit` does, in this thread. */
export async function fit(recording: string | Uint8Array, options: FitOptions = {}): Promise<FitResult> {
  const { result, warnings } = await fitInFull(recording, options);
  return { ...result, warnings };
}

/** With all that its figure needs. */
export function fitInFull(recording: string | Uint8Array, options: FitOptions, fileName = 'the recording') {
  return withOptionNames(async () => {
    const content = parse(tableSchema, recording, 'the recording');
    if (content.length > LIMITS.fileBytes) throw badInput(`the recording is larger than ${LIMITS.fileBytes} bytes`);
    if (typeof content === 'string' && !/[\r\n]/.test(content))
      throw badInput("the recording has one line; it must be a file's content, not its path");
    const checked = parse(optionsSchema, options, 'the options');
    const { free = USUALLY_FITTED, pendulums: pendulumIds, arms: armIds, fromTime, toTime } = checked;
    const { scenario = ONE_PENDULUM } = options;
    // Loaded here, so that a program that never fits starts no slower.
    const [lab, { numbersOf }, { runsIn, tableOf }, { isTableOfPeriods }] = await Promise.all([
      import('../lab/fit/fit.js'),
      import('../lab/fit/format-fit-numbers.js'),
      import('../lab/recordings/recording.js'),
      import('../lab/periods/recognise.js'),
    ]);
    const cells = tableOf(content, fileName);
    if (isTableOfPeriods(cells, checked)) {
      const periods = (await import('../lab/periods/fit-periods.js')).fitPeriods(cells, checked);
      const { numbers } = periods;
      return { result: { ...numbers, scenario: periods.scenario }, periods, warnings: numbers.warnings };
    }
    const recordings = runsIn(cells, checked, lab.mostBodiesIn(scenario, pendulumIds, armIds));
    const found = lab.fit({ recordings, scenario, free, pendulumIds, armIds, fromTime, toTime });
    return {
      result: { ...numbersOf(found), scenario: found.scenario },
      found,
      warnings: [...unitWarningsOf(scenario), ...found.warnings],
    };
  });
}
