import { ServerInterceptingCall, type ServerInterceptingCallInterface, type ServerInterceptor } from '@grpc/grpc-js';
import type { Failure } from './status.js';

/** Lets a server end its calls with a status of its choice. grpc-js either waits for them or cancels them. */
export class OpenCalls {
  private readonly calls = new Set<ServerInterceptingCallInterface>();
  private finalStatus: Failure | undefined;

  readonly interceptor: ServerInterceptor = (_method, call) =>
    new ServerInterceptingCall(call, {
      start: (next) => {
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
