// The master's calls and streams, through the gateway's generic route.
// The browser's own EventSource cannot send a token.
import { EventSource } from 'eventsource';
import type { RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../../cluster/coordinator/api-types.js';
import { PendulumError, type ErrorCode } from '../../core/basics/errors.js';
import { fetchWithToken } from './token.js';

interface Failure {
  error: string;
  code: ErrorCode;
}

const unreachable = () => new PendulumError('UNAVAILABLE', 'the gateway does not answer');

const PROBE_TIMEOUT_MS = 1500;

/** The gateway serves the page by itself, so if that comes, it was the master that it waited for. */
async function whoWasSilent(): Promise<PendulumError> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const page = await fetch('./', { method: 'HEAD', cache: 'no-store', signal }).catch(() => undefined);
  return page?.ok ? new PendulumError('UNAVAILABLE', 'the master does not answer') : unreachable();
}

/** For any route that answers in JSON. What a proxy says in the gateway's place is not JSON. */
export async function askGateway<Answer>(path: string, options: Parameters<typeof fetchWithToken>[1]): Promise<Answer> {
  const response = await fetchWithToken(path, options).catch(() => undefined);
  const body: unknown = await response?.json().catch(() => undefined);
  if (!response || body === undefined) throw options?.signal?.aborted ? await whoWasSilent() : unreachable();
  if (response.ok) return body as Answer;
  const { code, error } = body as Failure;
  throw new PendulumError(code, error);
}

export function post<Method extends UnaryMethod>(
  method: Method,
  request: RequestOf<Method>,
  { timeoutMs, token }: { timeoutMs?: number; token?: string } = {},
): Promise<ResponseOf<Method>> {
  return askGateway(`api/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(token !== undefined && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(request),
    signal: timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs),
  });
}

/** Returns what closes the stream. `onEnd` is called at most once, and not after that. */
export function stream<Method extends WatchMethod>(
  method: Method,
  request: RequestOf<Method>,
  onResponse: (response: ResponseOf<Method>) => void,
  onEnd: (error?: PendulumError) => void,
): () => void {
  const source = new EventSource(`api/${method}?request=${encodeURIComponent(JSON.stringify(request))}`, {
    fetch: fetchWithToken,
  });
  const end = (error?: PendulumError) => {
    source.close();
    onEnd(error);
  };
  source.addEventListener('message', ({ data }: MessageEvent<string>) =>
    onResponse(JSON.parse(data) as ResponseOf<Method>),
  );
  source.addEventListener('end', () => end());
  source.addEventListener('error', () => end(new PendulumError('UNAVAILABLE', 'the connection was lost')));
  source.addEventListener('failure', ({ data }: MessageEvent<string>) => {
    const { code, error } = JSON.parse(data) as Failure;
    end(new PendulumError(code, error));
  });
  return () => source.close();
}
