// The lab's messages name the command's flags. A program's author is told the names that they wrote.
import { PendulumError } from '../core/basics/errors.js';

const RENAMED: Partial<Record<string, string>> = {
  from: 'fromTime',
  to: 'toTime',
  'max-time': 'maxTime',
  'time-unit': 'timeUnit',
  'frame-rate': 'frameRate',
  'counts-per-turn': 'countsPerTurn',
  pendulum: 'pendulums',
  arm: 'arms',
  'work-dir': 'workDir',
  'at-start': 'atStart',
  'without-forces': 'withoutForces',
  input: 'inputs',
  output: 'outputs',
  'section-at': 'sectionAt',
  'stopwatch-error': 'stopwatchError',
};
const FLAG =
  /(?<=^|\s)--(controller|wait|on|parts|sbatch|work-dir|resume|at-start|at|without-forces|input|output|rate|from|to|max-time|time-unit|pendulum|arm|vary|scatter|runs|copies|noise|lengths|trials|stopwatch-error|run|sheet|frame-rate|counts-per-turn|acceleration|seed|check|swing|section-at|section|until|measure|energy|solve|carry|lyapunov|free|length|period|swings|amplitude|time|angle|velocity|x|y|unit|hide)\b/g;

export const inOptionNames = (text: string) => text.replace(FLAG, (_, name: string) => `\`${RENAMED[name] ?? name}\``);

export async function withOptionNames<Result extends { warnings: string[] }>(
  compute: () => Promise<Result>,
): Promise<Result> {
  try {
    const result = await compute();
    return { ...result, warnings: result.warnings.map(inOptionNames) };
  } catch (error) {
    throw error instanceof PendulumError ? new PendulumError(error.code, inOptionNames(error.message)) : error;
  }
}
