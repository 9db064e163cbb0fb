// Adapts plain functions to grpc-js's three kinds of call: cancellation, backpressure and errors.
import type { Writable } from 'node:stream';
import {
  type handleBidiStreamingCall,
  type handleServerStreamingCall,
  type handleUnaryCall,
  Metadata,
} from '@grpc/grpc-js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { callerIn } from './authorise-calls.js';
import { holding } from './request-memory-limit.js';
import { type Failure, failureOf } from '../grpc-status.js';
import { LONGEST_TIMER_MS } from '../system-clock.js';

/** The signal aborts when the client cancels or its deadline passes. `caller` tells one token's calls from another's. */
export type Answerer<Request, Response> = (
  request: Request,
  signal: AbortSignal,
  caller: string,
) => Response | Promise<Response>;

interface Call {
  getPath(): string;
  getDeadline(): Date | number;
  once(event: 'cancelled', listener: () => void): unknown;
}

export function unary<Request, Response>(
  logger: Logger,
  answer: Answerer<Request, Response>,
): handleUnaryCall<Request, Response> {
  return (call, respond) => {
    const signal = signalOf(call, true);
    holding(call.request, () => answer(call.request, signal, callerIn(call.metadata))).then(
      (response) => respond(null, response),
      (error: unknown) => respond(report(logger, call, error)),
    );
  };
}

export function serverStream<Request, Response>(
  logger: Logger,
  produce: (request: Request, signal: AbortSignal, caller: string) => AsyncIterable<Response>,
): handleServerStreamingCall<Request, Response> {
  return (call) =>
    void sendAll(logger, call, (signal) => {
      if (call.request instanceof PendulumError) throw call.request;
      return produce(call.request, signal, callerIn(call.metadata));
    });
}

/** One response for each request, in order. `connect` is called once for each stream. */
export function pingPong<Request, Response>(
  logger: Logger,
  connect: () => Answerer<Request, Response>,
): handleBidiStreamingCall<Request, Response> {
  return (call) => {
    // Tells the client that the stream is open, before it has sent anything.
    call.sendMetadata(new Metadata());
    void sendAll(logger, call, async function* (signal) {
      const [answer, caller] = [connect(), callerIn(call.metadata)];
      // By default the iterator destroys the stream at its end, and no status would be sent.
      for await (const request of call.iterator({ destroyOnReturn: false })) {
        yield await holding(request, () => answer(request as Request, signal, caller));
      }
    });
  };
}

export async function sendAll(
  logger: Logger,
  call: Call & Writable,
  produce: (signal: AbortSignal) => AsyncIterable<unknown>,
): Promise<void> {
  const signal = signalOf(call);
  try {
    for await (const response of produce(signal)) {
      if (!signal.aborted) await write(call, response, signal);
      if (signal.aborted) return;
    }
    call.end();
  } catch (error) {
    if (!signal.aborted) call.emit('error', report(logger, call, error));
  }
}

/** Also settles on the signal, because a cancelled call never calls back. */
export function write(call: Writable, message: unknown, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const settle = () => {
      signal.removeEventListener('abort', settle);
      resolve();
    };
    signal.addEventListener('abort', settle);
    call.write(message, settle);
  });
}

// One for all calls: grpc-js reports even a normal end as a cancellation, and a stack trace each time is costly.
const CALL_ENDED = new PendulumError('CANCELLED', 'the call was cancelled, or its deadline has passed');

const DEADLINE_NEAR = new PendulumError('DEADLINE_EXCEEDED', 'the deadline has passed');
/** A call that waits is ended this much early, so that the client hears why, and not only its own timer. */
const MOST_DEADLINE_LEAD_MS = 100;

function signalOf(call: Call, warnsOfDeadline = false): AbortSignal {
  const controller = new AbortController();
  const leftMs = Number(call.getDeadline()) - Date.now();
  const delayMs = leftMs - Math.min(MOST_DEADLINE_LEAD_MS, leftMs / 10);
  const timer =
    warnsOfDeadline && delayMs < LONGEST_TIMER_MS
      ? setTimeout(() => controller.abort(DEADLINE_NEAR), delayMs)
      : undefined;
  call.once('cancelled', () => {
    clearTimeout(timer);
    controller.abort(CALL_ENDED);
  });
  return controller.signal;
}

function report(logger: Logger, call: Call, error: unknown): Failure {
  if (!(error instanceof PendulumError)) {
    logger.error('a call failed', { method: call.getPath(), cause: error instanceof Error ? error.stack : error });
  }
  return failureOf(error);
}
