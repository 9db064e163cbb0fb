// Doubles travel as their bytes in memory, which assumes a little-endian machine.
import type { MethodDefinition } from '@grpc/grpc-js';
import { bufferOf } from '../common/buffer-views.js';
import type {
  Answer,
  Hello,
  FlightRequest,
  FlightResponse,
  Order,
  Welcome,
} from '../common/master-instance-messages.js';
import { flightService } from './protos.js';

interface WireRequest {
  hello?: Hello | null;
  orders: (Omit<Order, 'updates'> & { updates: Uint8Array })[];
  forget: string[];
}

interface WireResponse {
  welcome?: Welcome | null;
  answers: (Omit<Answer, 'flights'> & { flights: Uint8Array })[];
}

const wire = flightService.methods.Lockstep as MethodDefinition<WireRequest, WireResponse>;

export const flightMethod: MethodDefinition<FlightRequest, FlightResponse> = {
  ...wire,
  requestSerialize: (request) =>
    wire.requestSerialize({
      ...request,
      orders: request.orders.map((order) => ({ ...order, updates: bufferOf(order.updates) })),
    }),
  requestDeserialize: (bytes) => {
    const { hello, orders, forget } = wire.requestDeserialize(bytes);
    return {
      ...(hello && { hello }),
      orders: orders.map(({ assemblies, ...order }) => ({
        ...order,
        updates: doublesOf(order.updates),
        ...(assemblies && { assemblies }),
      })),
      forget,
    };
  },
  responseSerialize: (response) =>
    wire.responseSerialize({
      ...response,
      answers: response.answers.map((answer) => ({ ...answer, flights: bufferOf(answer.flights) })),
    }),
  responseDeserialize: (bytes) => {
    const { welcome, answers } = wire.responseDeserialize(bytes);
    return {
      ...(welcome && { welcome }),
      answers: answers.map((answer) => ({ ...answer, flights: doublesOf(answer.flights) })),
    };
  },
};

/** Copies, because the bytes arrive unaligned. */
function doublesOf(bytes: Uint8Array): Float64Array {
  return new Float64Array(new Uint8Array(bytes).buffer);
}
