// Left to itself, zod keeps a record of every fault in a list, which for millions takes gigabytes.
import * as z from 'zod';
// As a value, `z.core` would bring all of zod's languages into a bundle.
import { $constructor } from 'zod/v4/core';

const ITEMS_AT_A_TIME = 1_000;
const ENOUGH_ISSUES = 1_000;
const PlainList: z.core.$constructor<z.ZodArray> = z.ZodArray;

/** A list that stops once it has found faults enough. One of more than `most` items is left to its length check. */
export const LongList = $constructor<z.ZodArray, z.core.$ZodArrayDef & { most: number }>(
  'LongList',
  (list, definition) => {
    PlainList.init(list, definition);
    const parseAll = list._zod.parse.bind(list._zod);
    list._zod.parse = (payload, context) => {
      const items: unknown = payload.value;
      if (!Array.isArray(items) || items.length <= ITEMS_AT_A_TIME || items.length > definition.most)
        return parseAll(payload, context);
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
  },
);
