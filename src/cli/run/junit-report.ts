// The report of `pendulum run --junit`.
import { titleOf, type Verdict } from '../../core/scenario/expect/verdict.js';
import { END_CASE, withJunitFile } from '../output/junit-file.js';
import type { JunitCase } from '../output/junit.js';

/** `onVerdicts` is to be called once the run has finished. */
export function withJunitReport(
  path: string,
  name: string,
  run: (onVerdicts: (verdicts: readonly Verdict[]) => Promise<void>) => Promise<void>,
): Promise<void> {
  return withJunitFile(path, name, (onCases) =>
    run((verdicts) => onCases([{ name: END_CASE, outcome: 'passed' }, ...verdicts.map(caseOf)])),
  );
}

function caseOf(verdict: Verdict): JunitCase {
  return { name: titleOf(verdict), outcome: verdict.passed ? 'passed' : 'failed', message: verdict.message };
}
