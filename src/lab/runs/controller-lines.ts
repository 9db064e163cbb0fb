// Samples and commands as the lines that a controller's program reads and prints.
import { refusal } from '../../core/basics/errors.js';
import type { Inputs, LoopSample } from '../../core/model/control-loop-types.js';

const MOST_QUOTED_CHARACTERS = 200;
export const ONLY_COMMANDS = 'print one line for each sample, and anything else on standard error';

export const quoted = (line: string): string =>
  JSON.stringify(line.length > MOST_QUOTED_CHARACTERS ? `${line.slice(0, MOST_QUOTED_CHARACTERS)}…` : line);

/** `JSON.stringify` would drop the sign of a zero, which an encoder's rounding often gives. */
function exactJsonOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(exactJsonOf).join()}]`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0.0' : JSON.stringify(value);
  const given = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${given.map(([name, field]) => `"${name}":${exactJsonOf(field)}`).join()}}`;
}

export const lineOf = (sample: LoopSample): string => `${exactJsonOf(sample)}\n`;

export function objectIn(line: string): object | undefined {
  try {
    // With a reviver, what is nested too deeply to be quoted in a refusal fails here.
    const value: unknown = JSON.parse(line, (_, each: unknown) => each);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Its fields are still to be checked, as any controller's are. */
export function commandIn(line: string, sample: number): Partial<Inputs> {
  const command = objectIn(line);
  if (!command) {
    const advice = /^\{.*\b(NaN|Infinity|nan|inf)\b/.test(line)
      ? 'its numbers must be finite'
      : `that is a JSON object, such as {"sample":${sample},"torques":[{"pendulum":0,"torque":0.4}]}; ${ONLY_COMMANDS}`;
    throw refusal(`the controller printed ${quoted(line)} in place of a command for sample ${sample}: ${advice}`);
  }
  const named = 'sample' in command ? command.sample : sample;
  if (typeof named !== 'number' || named === sample) return command;
  throw refusal(
    named === sample - 1 && sample > 0
      ? `the controller answered sample ${named} twice, when sample ${sample} was due; ${ONLY_COMMANDS}`
      : `the controller answered the wrong sample: it was sent ${sample}, and its command names ${named}`,
  );
}
