// What a checked sweep leaves behind: its worst run, and a test case for each run.
import { fileText } from '../../core/scenario/file/write-scenario.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import type { Axis } from '../../lab/sweeps/parse-axis.js';
import { isScattered } from '../../lab/sweeps/scatter/parse-scatter.js';
import { textOfFailure } from '../../lab/sweeps/verdict/judge-run.js';
import type { JudgedRun, WorstRun } from '../../lab/sweeps/verdict/tally.js';
import type { JunitCase } from '../output/junit.js';

export function worstFileText(
  { run, scenario, stateHash }: WorstRun,
  file: ScenarioFile,
  path: string,
  controller: unknown,
): string {
  const format = /\.json$/i.test(path) ? 'json' : 'yaml';
  const ending = stateHash === undefined ? 'broke down' : `ended with the hash ${stateHash}`;
  const how = controller === undefined ? '' : ', with the --controller that the sweep had';
  const heading = format === 'json' ? '' : `# Run ${run}, the worst of a sweep. It ${ending}${how}.\n`;
  return heading + fileText({ ...file, scenario }, format);
}

export function junitCaseOf({ run, point, passed, failures }: JudgedRun, axes: Axis[]): JunitCase {
  const values = axes.map(({ name }, place) => `${name}=${point[place]}`);
  const [message, ...others] = failures.map(textOfFailure);
  return {
    name: [`run ${run}`, ...values.filter((_, place) => !isScattered(axes[place]))].join(', '),
    outcome: passed ? 'passed' : 'failed',
    message,
    details: [...others, ...values],
  };
}
