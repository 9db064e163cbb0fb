import { type Client, connectivityState, type ServiceError, status } from '@grpc/grpc-js';
import type { MasterApi, RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../coordinator/api-types.js';
import type { Credentials } from '../common/caller-identity.js';
import { PendulumError } from '../../core/basics/errors.js';
import { bearerMetadata } from '../rpc/bearer-tokens.js';
import { openChannel } from '../rpc/client/channel.js';
import { masterMethods } from '../rpc/protos.js';
import { errorOf, tlsProblemIn } from '../rpc/grpc-status.js';
import { openControl, type ControlStream } from './control-stream.js';

/** grpc-js would wait without end for a peer that takes the connection and says nothing. */
const CONNECT_TIMEOUT_MS = 5000;

export interface MasterClient extends MasterApi {
  /** Opens a Control stream, and resolves once every sample from now on will come. */
  control(request?: { simulation?: string }, signal?: AbortSignal): Promise<ControlStream>;
  /** Cancels whatever is still open. */
  close(): void;
}

export interface ConnectOptions extends Pick<Credentials, 'tls'> {
  /** A function is asked at each call. */
  token?: string | (() => string | undefined);
  connectTimeoutMs?: number;
}

/** Connects on first use, and again after an outage. */
export function connectMaster(address: string, options: ConnectOptions = {}): MasterClient {
  return new GrpcMasterClient(address, options);
}

interface Cancellable {
  cancel(): void;
}

class GrpcMasterClient implements MasterClient {
  private readonly client: Client;
  private readonly openCalls = new Set<Cancellable>();
  private isClosed = false;

  constructor(
    private readonly address: string,
    private readonly options: ConnectOptions,
  ) {
    this.client = openChannel(address, { tls: options.tls });
  }

  call<M extends UnaryMethod>(method: M, request: RequestOf<M>, signal?: AbortSignal): Promise<ResponseOf<M>> {
    const { path, requestSerialize, responseDeserialize } = masterMethods[method];
    return new Promise((resolve, reject) => {
      if (this.isClosed || signal?.aborted) throw new PendulumError('CANCELLED', `${method} was cancelled`);
      const call = this.client.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        this.metadata(),
        (error, reply) => {
          release();
          if (error) reject(this.explain(error, signal));
          else resolve(reply as ResponseOf<M>);
        },
      );
      const release = this.supervise(call, signal);
    });
  }

  async *watch<M extends WatchMethod>(
    method: M,
    request: RequestOf<M>,
    signal: AbortSignal,
  ): AsyncIterable<ResponseOf<M>> {
    const isOver = () => this.isClosed || signal.aborted;
    if (isOver()) return;
    const { path, requestSerialize, responseDeserialize } = masterMethods[method];
    const stream = this.client.makeServerStreamRequest(
      path,
      requestSerialize,
      responseDeserialize,
      request,
      this.metadata(),
    );
    const release = this.supervise(stream, signal);
    try {
      yield* stream as AsyncIterable<ResponseOf<M>>;
    } catch (error) {
      if (!isOver()) throw this.explain(error as ServiceError, signal);
    } finally {
      release();
      // For a reader that left early. The cancellation comes back as an error, which nobody is waiting for.
      stream.on('error', () => undefined).cancel();
    }
  }

  async control(request: { simulation?: string } = {}, signal?: AbortSignal): Promise<ControlStream> {
    const isOver = () => this.isClosed || signal?.aborted === true;
    if (isOver()) throw new PendulumError('CANCELLED', 'Control was cancelled');
    const { path, requestSerialize, responseDeserialize } = masterMethods.Control;
    const call = this.client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, this.metadata());
    return openControl(call, request, {
      explain: (error) => this.explain(error, signal),
      isOver,
      onEnd: this.supervise(call, signal),
    });
  }

  close(): void {
    this.isClosed = true;
    for (const call of this.openCalls) call.cancel();
    this.client.close();
  }

  private metadata() {
    const { token } = this.options;
    return bearerMetadata(typeof token === 'function' ? token() : token);
  }

  /** Cancels the call on the signal, on `close`, or if no connection comes about, until the result is called. */
  private supervise(call: Cancellable, signal: AbortSignal | undefined): () => void {
    const cancel = () => call.cancel();
    const cancelUnlessConnected = () => {
      if (!this.isConnected()) cancel();
    };
    const { connectTimeoutMs = CONNECT_TIMEOUT_MS } = this.options;
    const timeout = this.isConnected() ? undefined : setTimeout(cancelUnlessConnected, connectTimeoutMs);
    signal?.addEventListener('abort', cancel);
    this.openCalls.add(call);
    return () => {
      clearTimeout(timeout);
      signal?.removeEventListener('abort', cancel);
      this.openCalls.delete(call);
    };
  }

  private explain(error: ServiceError, signal: AbortSignal | undefined): PendulumError {
    const isOurDoing = this.isClosed || signal?.aborted;
    const mayBeAnOutage = error.code === status.UNAVAILABLE || error.code === status.CANCELLED;
    if (isOurDoing || !mayBeAnOutage || this.isConnected()) return errorOf(error);
    return new PendulumError('UNAVAILABLE', `cannot reach the master at ${this.address}${this.advice(error)}`);
  }

  private advice({ details }: ServiceError): string {
    const tlsProblem = tlsProblemIn(details);
    if (tlsProblem) return ` with TLS (${tlsProblem}); check PENDULUM_TLS_CA and the master's certificate`;
    // A port that speaks TLS takes the connection, and drops it with no word of why.
    const mayWantTls = !this.options.tls && !/ECONNREFUSED|resolution failed/i.test(details);
    return `; start the cluster with \`pendulum up\`${mayWantTls ? ', or set PENDULUM_TLS_CA if it uses TLS' : ''}`;
  }

  private isConnected(): boolean {
    return this.client.getChannel().getConnectivityState(false) === connectivityState.READY;
  }
}
