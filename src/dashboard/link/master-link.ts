// The master's calls and streams: through the gateway, or in a published page to the thread that holds it.
import type { RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../../cluster/coordinator/api-types.js';
import type { PendulumError } from '../../core/basics/errors.js';
import { pageMode } from '../page-mode.js';
import { ThreadClient } from '../threads/thread-calls.js';
import * as gateway from './gateway-link.js';

const thread = pageMode.isPublished ? new ThreadClient('master') : undefined;

/** A thread cannot be cut off, so it is waited for however long it takes. */
export function post<Method extends UnaryMethod>(
  method: Method,
  request: RequestOf<Method>,
  options?: { timeoutMs?: number },
): Promise<ResponseOf<Method>> {
  return thread
    ? (thread.call(method, request) as Promise<ResponseOf<Method>>)
    : gateway.post(method, request, options);
}

/** Returns what closes the stream. `onEnd` is called at most once, and not after that. */
export function stream<Method extends WatchMethod>(
  method: Method,
  request: RequestOf<Method>,
  onResponse: (response: ResponseOf<Method>) => void,
  onEnd: (error?: PendulumError) => void,
): () => void {
  if (!thread) return gateway.stream(method, request, onResponse, onEnd);
  const onItem = (item: unknown) => onResponse(item as ResponseOf<Method>);
  return thread.open({ method, request, isStream: true }, { onItem, onEnd });
}
