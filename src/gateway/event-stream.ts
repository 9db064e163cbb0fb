import { once } from 'node:events';
import type { Response } from 'express';
import { signalOf } from './exchange.js';
import { failureOf } from './failures.js';

/** Sends each item as a server-sent event, and then `end` or `failure`. A slow reader holds the source back. */
export async function sendEvents(
  response: Response,
  produce: (signal: AbortSignal) => AsyncIterable<object>,
): Promise<void> {
  const signal = signalOf(response);
  response.set({ 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' }).flushHeaders();
  try {
    for await (const item of produce(signal)) {
      if (!response.write(dataOf(item))) await once(response, 'drain', { signal });
    }
    response.end(`event: end\n${dataOf({})}`);
  } catch (error) {
    if (!signal.aborted) response.end(`event: failure\n${dataOf(failureOf(error))}`);
  }
}

function dataOf(item: object): string {
  return `data: ${JSON.stringify(item)}\n\n`;
}
