import { ServerInterceptingCall, type ServerInterceptingCallInterface, type ServerInterceptor } from '@grpc/grpc-js';
import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { OPEN_PATH } from './authorise-calls.js';
import { type Failure, failureOf } from '../grpc-status.js';

const tooMany = (most: number): Failure =>
  failureOf(new PendulumError('RESOURCE_EXHAUSTED', `${most} calls are already open, which is the most allowed`));

/** Lets a server end its calls with a status of its choice. grpc-js either waits for them or cancels them. */
export class OpenCalls {
  /** Those that need no token have a limit for each method, so that strangers crowd out nobody. The guard counts the rest. */
  private readonly callsByKind = new Map<string, Set<ServerInterceptingCallInterface>>();
  private finalStatus: Failure | undefined;

  readonly interceptor: ServerInterceptor = ({ path }, call) =>
    new ServerInterceptingCall(call, {
      start: (next) => {
        const [kind, most] = OPEN_PATH.test(path) ? [path, LIMITS.openCallsWithNoToken] : ['', Infinity];
        const calls = this.callsByKind.get(kind) ?? new Set();
        if (calls.size >= most) {
          call.sendStatus(tooMany(most));
          return;
        }
        this.callsByKind.set(kind, calls.add(call));
        // grpc-js reports every end of a call as a cancellation.
        next({ onCancel: () => calls.delete(call) });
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
    for (const calls of this.callsByKind.values()) for (const call of calls) call.sendStatus(status);
  }
}
