// Puts every call of a server before its gate, so that no handler can forget to.
import { type Metadata, ServerInterceptingCall, type ServerInterceptor } from '@grpc/grpc-js';
import { callerOf, CLUSTER_CALLER, CLUSTER_GRANT, type Grant } from '../../common/caller-identity.js';
import { FairShare } from '../../common/per-caller-quota.js';
import { tokenIn } from '../bearer-tokens.js';
import { failureOf } from '../grpc-status.js';

export interface Gate {
  /** Throws unless the token may call the method and, once there is a request, make that request. */
  admit(token: string | undefined, method: string, request?: object): Grant;
  /** Whether only the first request of that stream names a simulation, which the handler then keeps to. */
  isBoundByFirst?(method: string): boolean;
  /** Cuts a response down to what the caller may see. */
  narrow?(grant: Grant, method: string, response: object): object;
  onRevoke?(listener: () => void): void;
}

/** Probes carry no token, and reflection tells only what the .proto files do. */
export const OPEN_PATH = /^\/grpc\.(health\.v1\.Health|reflection\.v1(alpha)?\.ServerReflection)\//;

const callers = new WeakMap<Metadata, string>();

/** Who the guard found the call to be from. */
export const callerIn = (metadata: Metadata): string => callers.get(metadata) ?? CLUSTER_CALLER;

export class Guard {
  private gate: Gate = { admit: () => CLUSTER_GRANT };
  private readonly openCalls = new FairShare(
    'openCalls',
    (most) => `${most} calls are already open, which is the most allowed`,
  );
  /** Of the open calls whose token can be revoked. */
  private readonly rechecks = new Set<() => void>();

  use(gate: Gate): void {
    this.gate = gate;
    gate.onRevoke?.(() => this.rechecks.forEach((recheck) => recheck()));
  }

  readonly interceptor: ServerInterceptor = ({ path }, call) => {
    const { gate, rechecks } = this;
    if (OPEN_PATH.test(path)) return new ServerInterceptingCall(call);
    const method = path.slice(path.lastIndexOf('/') + 1);
    let token: string | undefined;
    let grant: Grant | undefined;
    let isBound = false;
    let giveBack: (() => void) | undefined;

    const refuse = (error: unknown): void => {
      grant = undefined;
      rechecks.delete(recheck);
      call.sendStatus(failureOf(error));
    };
    const admits = (request?: object): boolean => {
      try {
        grant = gate.admit(token, method, request);
        giveBack ??= this.openCalls.claim(callerOf(grant), { weight: 1, evict: refuse });
      } catch (error) {
        refuse(error);
      }
      return grant !== undefined;
    };
    const recheck = () => void admits();

    return new ServerInterceptingCall(call, {
      start: (next) =>
        next({
          // Before the body is read, so that a stranger's costs nothing.
          onReceiveMetadata: (metadata, pass) => {
            token = tokenIn(metadata.get('authorization').at(0));
            if (!admits() || !grant) return;
            if (grant.access !== 'cluster') rechecks.add(recheck);
            callers.set(metadata, callerOf(grant));
            pass(metadata);
          },
          // As a rule, each request of a stream names its own simulation.
          onReceiveMessage: (request: object, pass) => {
            if (!grant || !(grant.access === 'cluster' || isBound || admits(request))) return;
            isBound = gate.isBoundByFirst?.(method) ?? false;
            pass(request);
          },
          onCancel: () => {
            rechecks.delete(recheck);
            giveBack?.();
          },
        }),
      sendMessage: (response: object, next) => {
        if (grant) next(gate.narrow?.(grant, method, response) ?? response);
      },
    });
  };
}
