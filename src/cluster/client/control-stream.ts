import type { ClientDuplexStream, ServiceError } from '@grpc/grpc-js';
import type { ControlCommand, ControlResponse } from '../coordinator/api-types.js';

/** Its samples and refusals are read with `for await`. Leaving that loop closes it. */
export interface ControlStream extends AsyncIterable<ControlResponse> {
  /** Does not wait: a refusal comes among the samples. */
  send(command: ControlCommand): void;
  close(): void;
}

export interface ControlHooks {
  explain(error: ServiceError): Error;
  /** The caller has cancelled it, or closed the client. */
  isOver(): boolean;
  onEnd(): void;
}

/** Resolves once the master is sending samples. */
export async function openControl(
  call: ClientDuplexStream<object, object>,
  opening: object,
  hooks: ControlHooks,
): Promise<ControlStream> {
  let isClosed = false;
  /** Kept, since it may come before anyone reads. */
  let failure: ServiceError | undefined;
  const close = (): void => {
    // What has been sent still arrives.
    if (!isClosed) call.end().resume();
    isClosed = true;
  };
  call.once('status', () => hooks.onEnd());
  await new Promise<void>((resolve, reject) => {
    call.on('error', (error: ServiceError) => reject(hooks.explain((failure = error))));
    call.once('metadata', () => resolve());
    call.write(opening);
  });
  return {
    send(command) {
      if (!isClosed) call.write(command);
    },
    close,
    async *[Symbol.asyncIterator]() {
      try {
        for await (const response of call.iterator({ destroyOnReturn: false })) {
          if (isClosed) return;
          yield response as ControlResponse;
        }
        if (failure) throw failure;
      } catch (error) {
        if (!isClosed && !hooks.isOver()) throw hooks.explain(error as ServiceError);
      } finally {
        close();
      }
    },
  };
}
