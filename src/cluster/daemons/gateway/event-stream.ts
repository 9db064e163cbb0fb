import { once } from 'node:events';
import type { Response } from 'express';
import { signalOf } from './request-helpers.js';
import { failureOf } from './http-errors.js';

/** A proxy cuts a stream that is silent for long: nginx after 60 s. */
const KEEP_ALIVE_MS = 15_000;

/** Sends each item as a server-sent event, and then `end` or `failure`. A slow reader holds the source back. */
export async function sendEvents(
  response: Response,
  produce: (signal: AbortSignal) => AsyncIterable<object>,
): Promise<void> {
  const signal = signalOf(response);
  response
    .set({ 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store', 'X-Accel-Buffering': 'no' })
    .flushHeaders();
  const keepAlive = setInterval(() => response.writableNeedDrain || response.write(': idle\n\n'), KEEP_ALIVE_MS);
  try {
    for await (const item of produce(signal)) {
      if (!response.write(dataOf(item))) await once(response, 'drain', { signal });
    }
    response.end(`event: end\n${dataOf({})}`);
  } catch (error) {
    if (!signal.aborted) response.end(`event: failure\n${dataOf(failureOf(error))}`);
  } finally {
    clearInterval(keepAlive);
  }
}

function dataOf(item: object): string {
  return `data: ${JSON.stringify(item)}\n\n`;
}
