import { format, promisify } from 'node:util';
import {
  Server,
  ServerCredentials,
  type ServerDuplexStream,
  type ServiceDefinition,
  setLogger,
  status,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import type { Identity } from '../../common/caller-identity.js';
import { messageOf, PendulumError, refusal } from '../../../core/basics/errors.js';
import { KEEPALIVE, MAX_MESSAGE_BYTES } from '../client/channel.js';
import { type Gate, Guard } from './authorise-calls.js';
import { addHealth, HEALTH_SERVICE_NAME, type HealthSource } from './health-service.js';
import { OpenCalls } from './open-calls.js';
import { addReflection } from './reflection.js';
import { smallDecoder } from './request-size.js';

export interface Implementation {
  service: { name: string; methods: ServiceDefinition };
  handlers: UntypedServiceImplementation;
}

/** For clients to read the last status. Only one that has stopped reading needs all of it. */
const SHUTDOWN_GRACE_MS = 500;

/** grpc-js quotes a header that it cannot take, which may hold a token. */
const QUOTED_HEADER = /(Failed to add metadata entry [^:]*):.*/s;

/** These handlers are not ours, so a refusal cannot take the request's place. */
function withSmallRequests(methods: ServiceDefinition): ServiceDefinition {
  const entries = Object.entries(methods).map(([name, method]) => {
    const decode = smallDecoder(method.requestDeserialize);
    const requestDeserialize = (bytes: Buffer): object => {
      const request = decode(bytes);
      if (request instanceof PendulumError) throw request;
      return request;
    };
    return [name, { ...method, requestDeserialize }] as const;
  });
  return Object.fromEntries(entries);
}

/**
 * Binding comes apart from serving so that a daemon can claim its port before it touches anything else: a second
 * master must fail before it has taken the instances from the first.
 */
export class RpcServer {
  private readonly openCalls = new OpenCalls();
  private readonly guard = new Guard();
  private announcedPaths: string[] = [];
  private readonly server = new Server({
    ...KEEPALIVE,
    'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
    interceptors: [this.openCalls.interceptor, this.guard.interceptor],
  });

  constructor(logger: Logger) {
    // By default grpc-js writes plain text to standard error, in among the daemon's JSON lines.
    setLogger({
      error: (...parts: unknown[]) =>
        logger.warn('gRPC reports a problem', { problem: format(...parts).replace(QUOTED_HEADER, '$1') }),
    });
  }

  /** Resolves to the port. `portSetting` is named in the error. */
  async bind(address: string, portSetting: string, identity?: Identity): Promise<number> {
    const credentials = identity
      ? ServerCredentials.createSsl(null, [
          { cert_chain: Buffer.from(identity.cert), private_key: Buffer.from(identity.key) },
        ])
      : ServerCredentials.createInsecure();
    try {
      return await promisify(this.server.bindAsync.bind(this.server))(address, credentials);
    } catch (error) {
      throw refusal(
        `cannot listen on ${address}; ${portSetting} moves the port, and PENDULUM_HOST the interface (${messageOf(error)})`,
      );
    }
  }

  /** Until `serve`, these calls and health's get UNAVAILABLE, which clients retry, and not UNIMPLEMENTED. */
  announce(services: Implementation['service'][]): void {
    const refuse = (call: ServerDuplexStream<Buffer, Buffer>) =>
      call.emit('error', { code: status.UNAVAILABLE, details: 'it is still starting' });
    const asItIs = (bytes: Buffer) => bytes;
    this.announcedPaths = [
      ...services.flatMap(({ methods }) => Object.values(methods).map(({ path }) => path)),
      ...['Check', 'Watch', 'List'].map((method) => `/${HEALTH_SERVICE_NAME}/${method}`),
    ];
    for (const path of this.announcedPaths) this.server.register(path, refuse, asItIs, asItIs, 'bidi');
  }

  /** Adds health and reflection too. With no gate, every caller is let in. */
  serve(implementations: Implementation[], health: HealthSource, gate?: Gate): void {
    for (const path of this.announcedPaths) this.server.unregister(path);
    if (gate) this.guard.use(gate);
    const names = implementations.map(({ service }) => service.name);
    for (const { service, handlers } of implementations) this.server.addService(service.methods, handlers);
    const forStrangers = {
      addService: (methods: ServiceDefinition, handlers: UntypedServiceImplementation) =>
        this.server.addService(withSmallRequests(methods), handlers),
    };
    addHealth(forStrangers, names, health);
    addReflection(forStrangers, [...names, HEALTH_SERVICE_NAME]);
  }

  /** Every open call has been sent UNAVAILABLE by the time this returns; the promise waits for the port. */
  stop(reason: string): Promise<void> {
    this.openCalls.endAll({ code: status.UNAVAILABLE, details: reason });
    return new Promise((resolve) => {
      const grace = setTimeout(() => {
        this.server.forceShutdown();
        resolve();
      }, SHUTDOWN_GRACE_MS);
      this.server.tryShutdown(() => {
        clearTimeout(grace);
        resolve();
      });
    });
  }
}
