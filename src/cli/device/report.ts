import type { DeviceReport } from '../../rig/device-check/check-device.js';
import type { TranscriptLine, Verdict } from '../../rig/device-check/verdicts.js';
import type { JunitSuite } from '../output/junit.js';
import { escapeCharacters } from '../../core/basics/escape-user-text.js';

const LABELS = { passed: 'passed', failed: 'FAILED', 'not-checked': 'not checked' };
const ARROWS = { sent: '->', received: '<-', event: '  ' };
const INDENT = ' '.repeat(13);

function describeLine({ seconds, direction, topic, text, retained }: TranscriptLine): string {
  const words = [ARROWS[direction], topic, text || '(empty)', retained && '(retained)'].filter(Boolean);
  return `${seconds.toFixed(3).padStart(7)} s ${words.join(' ')}`;
}

function verdictLines({ outcome, requirement, reason, messages }: Verdict): string[] {
  const details = reason === undefined ? [] : [reason, ...messages.map(describeLine)];
  return [LABELS[outcome].padEnd(INDENT.length) + requirement, ...details.map((line) => INDENT + line)];
}

export function reportLines({ device, checks, slowestAckMs }: DeviceReport): string[] {
  const counts = Object.entries(LABELS).map(
    ([outcome, label]) => `${checks.filter((check) => check.outcome === outcome).length} ${label.toLowerCase()}`,
  );
  const timing = slowestAckMs === undefined ? '' : ` Its slowest ack took ${slowestAckMs} ms.`;
  // A device's payload must not steer the terminal.
  return [...checks.flatMap(verdictLines), `${device}: ${counts.join(', ')}.${timing}`].map((line) =>
    escapeCharacters(line, /\p{Cc}/gu),
  );
}

export function junitSuiteOf({ device, checks, seconds }: DeviceReport): JunitSuite {
  const cases = checks.map(({ requirement, outcome, reason, messages }) => ({
    name: requirement,
    outcome: outcome === 'not-checked' ? ('skipped' as const) : outcome,
    message: reason,
    details: messages.map(describeLine),
  }));
  return { name: `check-device ${device}`, cases, seconds };
}
