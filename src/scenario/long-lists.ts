// Left to itself, zod looks at every item before the list's length, and keeps a record of every fault.
import type { z } from 'zod';

const ITEMS_AT_A_TIME = 1_000;
const ENOUGH_ISSUES = 1_000;

/** Has the list skip its items when there are more than `most`, and stop once it has found faults enough. */
export function refuseQuickly({ _zod: internals }: z.ZodArray, most: number): void {
  const parseAll = internals.parse.bind(internals);
  internals.parse = (payload, context) => {
    const items: unknown = payload.value;
    if (!Array.isArray(items) || items.length <= Math.min(most, ITEMS_AT_A_TIME)) return parseAll(payload, context);
    if (items.length > most) return payload;
    const parsed: unknown[] = [];
    for (let from = 0; from < items.length && payload.issues.length < ENOUGH_ISSUES; from += ITEMS_AT_A_TIME) {
      const part = { value: items.slice(from, from + ITEMS_AT_A_TIME), issues: [] };
      const { value, issues } = parseAll(part, context) as z.core.ParsePayload<unknown[]>;
      parsed.push(...value);
      for (const issue of issues) {
        const [index, ...rest] = issue.path ?? [];
        payload.issues.push({ ...issue, path: [from + Number(index), ...rest] });
      }
    }
    payload.value = parsed;
    return payload;
  };
}
