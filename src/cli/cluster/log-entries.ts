import { inspect } from 'node:util';

export interface LogEntry {
  timestamp: string;
  level: string;
  /** Its PM2 name. */
  daemon: string;
  message: string;
  [field: string]: unknown;
}

/** A line that is not one of the logger's, such as a crash's stack trace, is an error of `fallbackTime`. */
export function entryOf(line: string, daemon: string, fallbackTime: Date): LogEntry {
  const plain = { timestamp: fallbackTime.toISOString(), level: 'error', daemon, message: line };
  try {
    const fields = JSON.parse(line) as Partial<LogEntry>;
    const isOurs = [fields.timestamp, fields.level, fields.message].every((field) => typeof field === 'string');
    return isOurs ? { ...plain, ...fields, daemon } : plain;
  } catch {
    return plain;
  }
}

export function byTime(a: LogEntry, b: LogEntry): number {
  return Date.parse(a.timestamp) - Date.parse(b.timestamp);
}

export function formatEntry({ timestamp, level, daemon, message, ...fields }: LogEntry): string {
  const details = Object.entries(fields)
    .filter(([name]) => name !== 'role' && name !== 'instanceId')
    .map(([name, value]) => `${name}=${inspect(value, { depth: 4, compact: true, breakLength: Infinity })}`);
  // A message may quote a client, whose control characters must not reach the terminal.
  const line = [timestamp, level.padEnd(5), daemon, message, ...details].join(' ');
  return line.replace(/\p{Cc}/gu, (character) => inspect(character).slice(1, -1));
}
