import type { UntypedHandleCall } from '@grpc/grpc-js';
import type { MasterApi, RequestOf, UnaryMethod, WatchMethod } from '../coordinator/api.js';
import type { Logger } from '../coordinator/ports.js';
import { pingPong, serverStream, unary } from '../rpc/handlers.js';
import { clusterService, type Method, simulationService } from '../rpc/protos.js';
import type { Implementation } from '../rpc/server.js';

/** Every method of the contracts goes to the method of that name in the API. */
export function masterServices(api: MasterApi, logger: Logger): Implementation[] {
  const handlerOf = (name: string, { responseStream }: Method): UntypedHandleCall => {
    if (name === 'Step') {
      return pingPong(logger, () => (request: RequestOf<'StepOnce'>, signal) => api.call('StepOnce', request, signal));
    }
    if (responseStream) {
      return serverStream(logger, (request: RequestOf<WatchMethod>, signal) =>
        api.watch(name as WatchMethod, request, signal),
      );
    }
    return unary(logger, (request: RequestOf<UnaryMethod>, signal) => api.call(name as UnaryMethod, request, signal));
  };
  return [simulationService, clusterService].map((service) => ({
    service,
    handlers: Object.fromEntries(
      Object.entries(service.methods).map(([name, method]) => [name, handlerOf(name, method)]),
    ),
  }));
}
