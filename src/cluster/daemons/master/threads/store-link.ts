// One thread has the store's only connection. So the file's lock, its count of commits and the store in memory are whole
// whichever worker dies, and a transaction is never left open: each is one message.
import type { MessagePort } from 'node:worker_threads';
import { errorFrom, type Failure } from '../../../../core/basics/errors.js';

export type StoreName = 'durable' | 'scratch';

export interface StoreRequest {
  store: StoreName;
  method: string;
  parameters: unknown[];
  /** It has been counted among those that may take long, and the store's thread is to count it off. */
  isCounted: boolean;
}

export interface StoreReply {
  value?: unknown;
  failure?: Failure;
}

export interface StoreThreadData {
  path: string;
  /** How many requests that may take long are under way. */
  longCount: Int32Array;
}

/** What a worker reaches the store by. */
export interface StoreAccess extends StoreThreadData {
  port: MessagePort;
  /** Rises when a reply has been posted. */
  replyCount: Int32Array;
}

export const sharedInteger = (): Int32Array => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export function valueOf({ value, failure }: StoreReply): unknown {
  if (failure) throw errorFrom(failure);
  return value;
}
