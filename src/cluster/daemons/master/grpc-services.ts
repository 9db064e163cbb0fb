import type { UntypedHandleCall } from '@grpc/grpc-js';
import { callOf, type RequestOf, type UnaryMethod, type WatchMethod } from '../../coordinator/api-types.js';
import type { Coordinator } from '../../coordinator/coordinator.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { pingPong, serverStream, unary } from '../../rpc/server/handlers.js';
import { clusterService, type Method, simulationService } from '../../rpc/protos.js';
import type { Implementation } from '../../rpc/server/server.js';
import { controlHandler } from './control-handler.js';

/** Every method of the contracts goes to the call of that name in the API. `adapt` may change how it is encoded. */
export function masterServices(
  api: Pick<Coordinator, 'call' | 'watch' | 'control'>,
  logger: Logger,
  adapt = (_name: string, method: Method): Method => method,
): Implementation[] {
  const handlerOf = (name: string, { requestStream, responseStream }: Method): UntypedHandleCall => {
    const answer = (request: RequestOf<UnaryMethod>, signal: AbortSignal, caller: string) =>
      api.call(callOf(name) as UnaryMethod, request, signal, caller);
    if (name === 'Control') return controlHandler(logger, (...opening) => api.control(...opening));
    if (requestStream) return pingPong(logger, () => answer);
    if (!responseStream) return unary(logger, answer);
    return serverStream(logger, (request: RequestOf<WatchMethod>, signal, caller) =>
      api.watch(name as WatchMethod, request, signal, caller),
    );
  };
  return [simulationService, clusterService].map((service) => {
    const byName = <Value>(make: (name: string, method: Method) => Value) =>
      Object.fromEntries(Object.entries(service.methods).map(([name, method]) => [name, make(name, method)]));
    return { service: { ...service, methods: byName(adapt) }, handlers: byName(handlerOf) };
  });
}
