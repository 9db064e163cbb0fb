// The two payloads that the master never reads.
import * as z from 'zod';

function readerOf<Fields>(schema: z.ZodType<Fields>): (payload: string) => Fields | undefined {
  return (payload) => {
    try {
      return schema.parse(JSON.parse(payload));
    } catch {
      return undefined;
    }
  };
}

export const readState = readerOf(z.object({ moving: z.boolean() }));

export const readStatus = readerOf(
  z.object({ phase: z.enum(['running', 'stopping', 'stopped', 'restarting']), stopId: z.string().regex(/^\d+-\d+$/) }),
);
