// The JUnit XML that CI servers read.
import reports, { type Builder } from 'junit-report-builder';
import { escapeCharacters, withXmlCharacters } from '../../core/basics/escape-user-text.js';

export interface JunitCase {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped';
  /** Why it failed or was skipped, in a sentence. */
  message?: string;
  /** The lines that show a failure. */
  details?: string[];
  seconds?: number;
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
  seconds?: number;
}

/** The library escapes only the first. */
const END_OF_CDATA = /(?<=\]\])>/g;

/** The library would drop what XML cannot hold without a word. It is spelled as in JSON instead. */
function writable(text: string): string {
  return escapeCharacters(withXmlCharacters(text), END_OF_CDATA);
}

export function junitXml({ name: suiteName, cases, seconds: suiteSeconds }: JunitSuite): string {
  // Its types describe an ES module, but Node loads the CommonJS one.
  const report = (reports as unknown as Builder).newBuilder();
  const suite = report.testSuite().name(writable(suiteName));
  if (suiteSeconds !== undefined) suite.time(Number(suiteSeconds.toFixed(3)));
  for (const { name, outcome, message = '', details = [], seconds } of cases) {
    const testCase = suite.testCase().className(writable(suiteName)).name(writable(name));
    if (seconds !== undefined) testCase.time(Number(seconds.toFixed(3)));
    // Some servers show only a failure's body, so that has the message too.
    const body = writable([message, ...details].join('\n').trim());
    if (outcome === 'failed') testCase.failure(writable(message)).stacktrace(body);
    else testCase.standardOutput(body);
    if (outcome === 'skipped') testCase.skipped();
  }
  return `${report.build()}\n`;
}
