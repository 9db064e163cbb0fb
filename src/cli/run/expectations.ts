// What `pendulum run` does about a file's `expect` block.
import { badInput } from '../../core/basics/errors.js';
import type { ExpectationCheck } from '../../core/scenario/expect/check.js';
import { titleOf, type Verdict } from '../../core/scenario/expect/verdict.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { countOf } from '../../lab/text-tables.js';

export async function checkOf(
  { expect, writtenUnits }: ScenarioFile,
  server: string | undefined,
): Promise<ExpectationCheck | undefined> {
  if (expect?.slowestAcks?.length && server === undefined) {
    throw badInput(
      'expect.slowestAcks cannot be checked in this process, where no participant can answer; give --server',
    );
  }
  if (expect?.missedDeadlines !== undefined && server === undefined) {
    throw badInput(
      'expect.missedDeadlines cannot be checked in this process, where time waits for the controller; give --server and --simulation',
    );
  }
  return expect && new (await import('../../core/scenario/expect/check.js')).ExpectationCheck(expect, writtenUnits);
}

/** On standard error, which leaves standard output to the result. */
export function reportVerdicts(verdicts: readonly Verdict[] | undefined): void {
  if (!verdicts) return;
  const failed = verdicts.filter(({ passed }) => !passed);
  if (failed.length > 0) process.exitCode = EXIT_FAILURE;
  const count = countOf(verdicts.length, 'expectation');
  const total = failed.length > 0 ? `${failed.length} of ${count} failed.` : `${count} passed.`;
  console.error([...failed.map(failureLine), total].join('\n'));
}

const failureLine = (verdict: Verdict): string => `FAILED ${titleOf(verdict)}: ${verdict.message}`;
