// A JUnit report that says that the work is unfinished until it is, so that not even a kill leaves a pass.
import { messageOf } from '../../core/basics/errors.js';
import { writeOutput } from './file-or-stdout.js';
import { type JunitCase, junitXml } from './junit.js';

export const END_CASE = 'runs to its end';

/** `onCases` is to be called once the work has finished. */
export async function withJunitFile(
  path: string,
  name: string,
  work: (onCases: (cases: JunitCase[]) => Promise<void>) => Promise<void>,
  { isTimed = true } = {},
): Promise<void> {
  const startMs = performance.now();
  const write = (cases: JunitCase[]) =>
    writeOutput(path, junitXml({ name, cases, seconds: isTimed ? (performance.now() - startMs) / 1000 : undefined }));
  const writeFailure = (message: string) => write([{ name: END_CASE, outcome: 'failed', message }]);
  const report = { isFinal: false };
  await writeFailure('the run has not finished: it is still going, or it was killed');
  try {
    await work((cases) => {
      report.isFinal = true;
      return write(cases);
    });
  } catch (error) {
    if (!report.isFinal) await writeFailure(messageOf(error) || 'the reader has gone');
    throw error;
  }
}
