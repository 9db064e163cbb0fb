// The JUnit XML that CI servers read.
import reports, { type Builder } from 'junit-report-builder';
import { escapeCharacters } from './text.js';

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

/** What XML cannot hold or a parser would alter, and the end of CDATA, of which the library escapes only the first. */
const UNWRITABLE = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]|(?<=\]\])>/gu;

/** The library would drop such characters without a word. They are spelled as in JSON instead. */
function writable(text: string): string {
  return escapeCharacters(text, UNWRITABLE);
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
