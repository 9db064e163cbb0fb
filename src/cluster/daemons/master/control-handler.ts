import { type handleBidiStreamingCall, Metadata } from '@grpc/grpc-js';
import type { ControlSession } from '../../coordinator/api-types.js';
import type { Heading } from '../../coordinator/calls/call-routing-traits.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { badInput, failureIn, PendulumError } from '../../../core/basics/errors.js';
import { callerIn } from '../../rpc/server/authorise-calls.js';
import { sendAll, write } from '../../rpc/server/handlers.js';

type Open = (first: Heading, signal: AbortSignal, caller: string) => ControlSession;

/** Commands are read one at a time, so a client that sends too many only waits. */
export function controlHandler(logger: Logger, open: Open): handleBidiStreamingCall<Heading, object> {
  return (call) =>
    void sendAll(logger, call, async function* (callSignal) {
      // By default the iterator destroys the stream at its end, and no status would be sent.
      const requests = call.iterator({ destroyOnReturn: false }) as AsyncIterator<Heading, undefined>;
      const { value: first } = await requests.next();
      if (!first) throw badInput('the stream has no request; its first must name the simulation');
      if (first instanceof PendulumError) throw first;
      const ending = new AbortController();
      const { signal } = ending;
      if (callSignal.aborted) return;
      callSignal.addEventListener('abort', () => ending.abort(), { once: true });
      const session = open(first, signal, callerIn(call.metadata));

      const serveCommands = async (): Promise<void> => {
        let request: Heading | undefined = first;
        for (let count = 1; request && !signal.aborted; count++, request = (await requests.next()).value) {
          const failure = await (
            request instanceof PendulumError ? Promise.reject(request) : session.give(request)
          ).then(() => undefined, failureIn);
          if (ending.signal.aborted) return;
          // The first has come back from the simulation's worker, which therefore has the stream of samples too.
          if (count === 1) call.sendMetadata(new Metadata());
          if (failure)
            await write(call, { refusal: { request: count, code: failure.code, reason: failure.message } }, signal);
        }
      };
      const end = (): void => ending.abort();
      serveCommands().then(end, end);
      try {
        yield* session.samples;
      } finally {
        end();
      }
    });
}
