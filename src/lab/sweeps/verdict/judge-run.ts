// One run against the file's `expect`.
import { badInput } from '../../../core/basics/errors.js';
import type { ExpectationCheck } from '../../../core/scenario/expect/check.js';
import type { Expectations } from '../../../core/scenario/expect/schema.js';
import { titleOf } from '../../../core/scenario/expect/verdict.js';
import type { RunResult } from '../../runs/types.js';

export const BROKE_DOWN = 'broke down';
export const COULD_NOT_START = 'could not start';

export interface FailedCheck {
  /** An expectation, such as "expect.bounds[0].angle.max (pendulum 0 from 0 s on)", or one of the two above. */
  cause: string;
  message: string;
}

export interface Judgement {
  /** None if it passed. */
  failures: FailedCheck[];
  /** See `ExpectationCheck.marginOf`. Absent where it is not finite. */
  margin?: number;
}

export const textOfFailure = ({ cause, message }: FailedCheck): string => `${cause}: ${message.replaceAll('\n', '; ')}`;

export const hasNoResult = ({ failures }: Judgement): boolean =>
  failures.some(({ cause }) => cause === BROKE_DOWN || cause === COULD_NOT_START);

export function judgementOf(check: ExpectationCheck, result: RunResult): Judgement {
  const verdicts = check.verdicts(result);
  const margin = check.marginOf(verdicts);
  return {
    failures: verdicts.flatMap((each) => (each.passed ? [] : { cause: titleOf(each), message: each.message })),
    ...(Number.isFinite(margin) && { margin }),
  };
}

/** Refuses what would fail every run, whatever its motion. */
export function requireCheckable(expect: Expectations | undefined, isScatter: boolean): void {
  if (!expect)
    throw badInput(
      '--check judges each run by the expect block, and the scenario has none; add one, such as expect: { collisionCount: 0 }',
    );
  const ofCluster = expect.slowestAcks?.length
    ? 'slowestAcks'
    : expect.missedDeadlines !== undefined && 'missedDeadlines';
  if (ofCluster) throw badInput(`--check cannot judge expect.${ofCluster}, which only a cluster measures; take it out`);
  if (isScatter && expect.stateHash !== undefined)
    throw badInput('expect.stateHash belongs to one plant, so every run of a scatter would fail it; take it out');
}
