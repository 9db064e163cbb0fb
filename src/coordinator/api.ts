// The master's API as plain objects. Its methods and fields are the proto's, and its types follow from the handlers.
import { ADVANCE_CALLS } from './calls/advance-calls.js';
import { BACKUP_STREAMS } from './calls/backup-calls.js';
import { EVENT_CALLS } from './calls/event-calls.js';
import { READ_CALLS } from './calls/read-calls.js';
import { RUN_CALLS } from './calls/run-calls.js';
import { SCENARIO_CALLS } from './calls/scenario-calls.js';
import { SCENE_CALLS } from './calls/scene-calls.js';
import { TIME_TRAVEL_CALLS, TIME_TRAVEL_STREAMS } from './calls/time-travel-calls.js';
import { TOKEN_CALLS } from './calls/token-calls.js';
import { WATCH_CALLS } from './calls/watch-calls.js';

export const UNARY_CALLS = {
  ...SCENARIO_CALLS,
  ...SCENE_CALLS,
  ...RUN_CALLS,
  ...ADVANCE_CALLS,
  ...EVENT_CALLS,
  ...READ_CALLS,
  ...TIME_TRAVEL_CALLS,
  ...TOKEN_CALLS,
};
export const STREAM_CALLS = { ...WATCH_CALLS, ...TIME_TRAVEL_STREAMS, ...BACKUP_STREAMS };

export type UnaryMethod = keyof typeof UNARY_CALLS;
export type WatchMethod = keyof typeof STREAM_CALLS;

type Calls = typeof UNARY_CALLS & typeof STREAM_CALLS;
type Delivered<Result> = Result extends AsyncIterable<infer Item> ? Item : Awaited<Result>;
export type RequestOf<Method extends keyof Calls> = Parameters<Calls[Method]>[0];
export type ResponseOf<Method extends keyof Calls> = Delivered<ReturnType<Calls[Method]>>;

/** Served by the coordinator, and by the gRPC client of one. */
export interface MasterApi {
  call<Method extends UnaryMethod>(
    method: Method,
    request: RequestOf<Method>,
    signal?: AbortSignal,
  ): Promise<ResponseOf<Method>>;
  watch<Method extends WatchMethod>(
    method: Method,
    request: RequestOf<Method>,
    signal: AbortSignal,
  ): AsyncIterable<ResponseOf<Method>>;
}
