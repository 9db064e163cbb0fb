// The report of `pendulum run --junit`. It says that the run is unfinished until it is, so not even a kill leaves a pass.
import { messageOf } from '../../core/basics/errors.js';
import type { Verdict } from '../../core/scenario/expect/verdict.js';
import { writeOutput } from '../output/file-or-stdout.js';
import { type JunitCase, junitXml } from '../output/junit.js';
import { titleOf } from './expectations.js';

const RUN_CASE = 'runs to its end';

/** `onVerdicts` is to be called once the run has finished. */
export async function withJunitReport(
  path: string,
  name: string,
  run: (onVerdicts: (verdicts: readonly Verdict[]) => Promise<void>) => Promise<void>,
): Promise<void> {
  const startMs = performance.now();
  const write = (cases: JunitCase[]) =>
    writeOutput(path, junitXml({ name, cases, seconds: (performance.now() - startMs) / 1000 }));
  const writeFailure = (message: string) => write([{ name: RUN_CASE, outcome: 'failed', message }]);
  const report = { isFinal: false };
  await writeFailure('the run has not finished: it is still going, or it was killed');
  try {
    await run((verdicts) => {
      report.isFinal = true;
      return write([{ name: RUN_CASE, outcome: 'passed' }, ...verdicts.map(caseOf)]);
    });
  } catch (error) {
    if (!report.isFinal) await writeFailure(messageOf(error) || 'the reader has gone');
    throw error;
  }
}

function caseOf(verdict: Verdict): JunitCase {
  return { name: titleOf(verdict), outcome: verdict.passed ? 'passed' : 'failed', message: verdict.message };
}
