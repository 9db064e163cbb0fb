// What `pendulum run` does about a file's `expect` block.
import { badInput } from '../../model/errors.js';
import type { ExpectationCheck, Verdict } from '../../scenario/expect/check.js';
import type { ScenarioFile } from '../../scenario/file/scenario-file.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { countOf } from '../output/text.js';

export async function checkOf(
  { expect }: ScenarioFile,
  server: string | undefined,
): Promise<ExpectationCheck | undefined> {
  if (expect?.slowestAcks?.length && server === undefined) {
    throw badInput(
      'expect.slowestAcks cannot be checked in this process, where no participant can answer; give --server',
    );
  }
  return expect && new (await import('../../scenario/expect/check.js')).ExpectationCheck(expect);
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

function failureLine({
  field,
  subject,
  expected,
  actual,
  reason = '',
  tolerance,
  unit,
  isUpperBound,
}: Verdict): string {
  const amount = (value: number | string): string => (unit ? `${value} ${unit}` : String(value));
  return (
    `FAILED ${field}${subject ? ` (${subject})` : ''}: expected ${isUpperBound ? 'at most ' : ''}${amount(expected)}, ` +
    `actual ${actual === undefined ? `none (${reason})` : amount(actual)}, tolerance ${amount(tolerance)}`
  );
}
