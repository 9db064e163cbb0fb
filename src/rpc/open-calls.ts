import { ServerInterceptingCall, type ServerInterceptingCallInterface, type ServerInterceptor } from '@grpc/grpc-js';
import { PendulumError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { type Failure, failureOf } from './status.js';

const TOO_MANY = failureOf(
  new PendulumError('RESOURCE_EXHAUSTED', `${LIMITS.openCalls} calls are already open, which is the most allowed`),
);

/** Lets a server end its calls with a status of its choice. grpc-js either waits for them or cancels them. */
export class OpenCalls {
  private readonly calls = new Set<ServerInterceptingCallInterface>();
  private finalStatus: Failure | undefined;

  readonly interceptor: ServerInterceptor = (_method, call) =>
    new ServerInterceptingCall(call, {
      start: (next) => {
        if (this.calls.size >= LIMITS.openCalls) {
          call.sendStatus(TOO_MANY);
          return;
        }
        this.calls.add(call);
        // grpc-js reports every end of a call as a cancellation.
        next({ onCancel: () => this.calls.delete(call) });
        if (this.finalStatus) call.sendStatus(this.finalStatus);
      },
      sendMessage: (message, next) => {
        // A write after the status would reset the stream before the client has read that status.
        if (!this.finalStatus) next(message);
      },
    });

  /** Also ends any call that arrives later. */
  endAll(status: Failure): void {
    this.finalStatus = status;
    for (const call of this.calls) call.sendStatus(status);
  }
}
