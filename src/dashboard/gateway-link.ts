// The master's calls and streams, through the gateway's generic route.
// The browser's own EventSource cannot send a token.
import { EventSource } from 'eventsource';
import type { RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../coordinator/api.js';
import { PendulumError, type ErrorCode } from '../model/errors.js';
import { fetchWithToken } from './token.js';

interface Failure {
  error: string;
  code: ErrorCode;
}

const unreachable = () => new PendulumError('UNAVAILABLE', 'the gateway does not answer');
const refusedWith = (status: number) =>
  status === 401
    ? new PendulumError('UNAUTHENTICATED', 'a valid token is needed')
    : new PendulumError('UNAVAILABLE', status === 503 ? 'the master does not answer' : `HTTP status ${status}`);

export async function post<Method extends UnaryMethod>(
  method: Method,
  request: RequestOf<Method>,
): Promise<ResponseOf<Method>> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetchWithToken(`api/${method}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(request),
  }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return (await response.json()) as ResponseOf<Method>;
  const { code, error } = (await response.json()) as Failure;
  throw new PendulumError(code, error);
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
  source.addEventListener('error', ({ code }) => end(code === undefined ? unreachable() : refusedWith(code)));
  source.addEventListener('failure', ({ data }: MessageEvent<string>) => {
    const { code, error } = JSON.parse(data) as Failure;
    end(new PendulumError(code, error));
  });
  return () => source.close();
}
