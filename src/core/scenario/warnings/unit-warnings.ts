// Warnings about plain numbers that were probably meant in another unit. The master sees only numbers, so it doubts
// them all. A client that read them from text knows which had their unit written out: it gives its own warnings, and
// leaves out the master's.
import { LISTED } from '../../basics/limits.js';
import { unitDoubt } from '../units.js';

const AND_MORE = 'further values look like they are in another unit too';
const UNIT_WARNING = /^[\w.[\]]+ is \S+, which looks like /;

/** By the object that holds them: the doubtful values whose unit a file wrote out. */
const meantValues = new WeakMap<object, Record<string, number>>();

interface Doubt {
  holder: object;
  field: string;
  value: number;
  path: string;
  reason: string;
}

/** `input` is a scenario, a request, or any part of one, and `path` is its name. */
export function unitWarningsOf(input: unknown, path = ''): string[] {
  const warnings: string[] = [];
  visitDoubts(input, path, ({ holder, field, value, path, reason }) => {
    if (warnings.length > LISTED.unitWarnings || meantValues.get(holder)?.[field] === value) return;
    warnings.push(warnings.length < LISTED.unitWarnings ? `${path} is ${value}, ${reason}` : AND_MORE);
  });
  return warnings;
}

/** Ends the doubts about a scenario that was read from a file, except at the paths where the file gave no unit. */
export function trustWrittenUnits(scenario: object, barePaths: ReadonlySet<string>): void {
  visitDoubts(scenario, '', ({ holder, field, value, path }) => {
    if (!barePaths.has(path)) meantValues.set(holder, { ...meantValues.get(holder), [field]: value });
  });
}

export function withoutUnitWarnings<Reply extends { warnings: readonly string[] }>(
  reply: Reply,
): Omit<Reply, 'warnings'> & { warnings: string[] } {
  return { ...reply, warnings: reply.warnings.filter((text) => text !== AND_MORE && !UNIT_WARNING.test(text)) };
}

function visitDoubts(holder: unknown, path: string, visit: (doubt: Doubt) => void): void {
  if (typeof holder !== 'object' || holder === null) return;
  if (Array.isArray(holder)) {
    holder.forEach((item, index) => visitDoubts(item, `${path}[${index}]`, visit));
    return;
  }
  const pathOf = (field: string): string => (path ? `${path}.${field}` : field);
  for (const [field, value] of Object.entries(holder) as [string, unknown][]) {
    if (typeof value === 'number') {
      const reason = unitDoubt(field, value, 'number');
      if (reason) visit({ holder, field, value, path: pathOf(field), reason });
    } else if (field !== 'vertices' && field !== 'parameters') {
      visitDoubts(value, pathOf(field), visit);
    }
  }
}
