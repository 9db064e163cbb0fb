// The master's API as plain objects. Its methods and fields are the proto's, and its types follow from the handlers.
import type { z } from 'zod';
import type { ErrorCode } from '../../core/basics/errors.js';
import type { LoopSample } from '../../core/model/control-loop-types.js';
import type { answerSchema } from '../../core/scenario/control-loop-schema.js';
import type { Heading, Need } from './calls/call-routing-traits.js';
import { SIMULATION_STREAMS, UNARY_SIMULATION_CALLS } from './calls/index.js';
import { LOOP_CALLS } from './calls/control-loop-calls.js';
import { CLUSTER_CALLS, CLUSTER_STREAMS } from './registry/cluster-calls.js';
import { EMERGENCY_CALLS } from './registry/emergency-calls.js';
import { TOKEN_CALLS } from './registry/token-calls.js';

/** Those that the main thread answers. All others go to a worker. */
export const REGISTRY_CALLS = { ...CLUSTER_CALLS, ...EMERGENCY_CALLS, ...TOKEN_CALLS, ...CLUSTER_STREAMS };

export const UNARY_CALLS = { ...UNARY_SIMULATION_CALLS, ...CLUSTER_CALLS, ...EMERGENCY_CALLS, ...TOKEN_CALLS };
export const STREAM_CALLS = { ...SIMULATION_STREAMS, ...CLUSTER_STREAMS };

export type UnaryMethod = keyof typeof UNARY_CALLS;
export type WatchMethod = keyof typeof STREAM_CALLS;

const CALLS = { ...UNARY_CALLS, ...STREAM_CALLS };
type Calls = typeof CALLS;
type Delivered<Result> = Result extends AsyncIterable<infer Item> ? Item : Awaited<Result>;
export type RequestOf<Method extends keyof Calls> = Parameters<Calls[Method]>[0];
export type ResponseOf<Method extends keyof Calls> = Delivered<ReturnType<Calls[Method]>>;

/** A stream of steps is the unary call for each of its requests. */
export const callOf = (method: string): string => (/^Step(Packed)?$/.test(method) ? `${method}Once` : method);

export function needOf(method: string): Need {
  return (method === 'Control' ? LOOP_CALLS.Control : CALLS[callOf(method) as keyof Calls]).traits.need;
}

export type ControlCommand = z.input<typeof answerSchema>;

export interface CommandRefusal {
  /** Which of the stream's requests it was. The one that opens it is the first. */
  request: number;
  code: ErrorCode;
  reason: string;
}

export type ControlResponse = (LoopSample & { refusal?: undefined }) | { refusal: CommandRefusal; sample?: undefined };

/** The master's end of a Control stream. */
export interface ControlSession {
  samples: AsyncIterable<object>;
  /** Rejects with why the command is refused. */
  give(request: Heading): Promise<unknown>;
}

/** A request as it came over the wire, of which only the heading has been read. */
export class EncodedRequest implements Heading {
  simulation?: string;
  name?: string;
  scenario?: true;

  constructor(readonly bytes: Uint8Array) {}
}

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
