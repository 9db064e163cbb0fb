import type { z } from 'zod';
import type { State } from '../../model/reports.js';
import { LIMITS, LISTED } from '../../model/limits.js';
import { DEFAULT_SIMULATION } from '../../model/scenario.js';
import { listOf, objectOf, parse, textMatching, wholeNumberIn } from '../../scenario/fields.js';
import { present } from '../../scenario/resolver.js';
import { pendulumId } from '../../scenario/schema.js';
import type { OpenStream } from '../simulation/open-streams.js';
import type { Runner } from '../simulation/runner.js';
import type { Services } from '../simulation/services.js';
import type { Simulations } from '../simulation/simulations.js';

export interface Master {
  services: Services;
  simulations: Simulations;
}

export interface CallContext extends Master {
  method: string;
  signal: AbortSignal | undefined;
  /** Of the simulation that the request is for. */
  name: string;
  requestId: string | undefined;
  /** Throws if there is no such simulation. */
  readonly runner: Runner;
  /** Acts, unless the request's id has been seen, and returns the first result. That must be small, plain data. */
  once<Result>(act: () => Result): Result;
}

export interface Call<Request, Response> {
  (request: Request, master: Master, method: string, signal: AbortSignal | undefined): Response;
  /** For those who must check a request before protobuf drops or coerces what is wrong with it. */
  readonly schema: z.ZodType;
}

const COMMON_FIELDS = {
  simulation: textMatching(/^[\w-]{0,64}$/, 'at most 64 letters, digits, "_" and "-"').optional(),
};
export const requestId = textMatching(/^.{0,128}$/s, 'text of at most 128 characters').optional();

export const filter = objectOf({
  pendulums: listOf(pendulumId, LIMITS.pendulums),
  fromId: pendulumId,
  limit: wholeNumberIn(0, LISTED.pendulums),
})
  .partial()
  .optional();

/** A call of the API: its request's fields, besides `simulation`, and what answers it once they are checked. */
export function defineCall<Fields extends z.ZodRawShape, Response>(
  fields: Fields,
  answer: (request: z.output<z.ZodObject<Fields>>, context: CallContext) => Response,
): Call<z.input<z.ZodObject<typeof COMMON_FIELDS & Fields>>, Response> {
  const schema = objectOf({ ...COMMON_FIELDS, ...fields });
  const call = (input: unknown, master: Master, method: string, signal: AbortSignal | undefined): Response => {
    const request = present(parse(schema, input, 'the request')) as z.output<z.ZodObject<Fields>> & {
      simulation?: string;
      requestId?: string;
    };
    const name =
      request.simulation === undefined || request.simulation === '' ? DEFAULT_SIMULATION : request.simulation;
    const context: CallContext = {
      ...master,
      method,
      signal,
      name,
      requestId: request.requestId,
      get runner() {
        return master.simulations.get(name);
      },
      once: (act) => context.runner.history.receipts.once(method, request.requestId, act),
    };
    return answer(request, context);
  };
  return Object.assign(call, { schema });
}

/** A call that only reads, and takes its turn among the simulation's other readers. */
export function defineRead<Fields extends z.ZodRawShape, Response>(
  fields: Fields,
  read: (request: z.output<z.ZodObject<Fields>>, context: CallContext) => Response,
) {
  return defineCall(fields, (request, context) =>
    context.runner.reads.take(context.signal, () => read(request, context)),
  );
}

/** Opens the stream, if the master has room for it. */
export function admitted<Item>(
  { services, simulations, signal = new AbortController().signal }: CallContext,
  stream: OpenStream,
  open: (signal: AbortSignal) => AsyncIterable<Item>,
): AsyncIterable<Item> {
  simulations.requireRoom(stream.itemCount);
  return services.streams.admit(stream, signal, () => open(signal));
}

/** Acts once, when the calls before it are done, and answers with the result and the state. */
export function inTurn<Result extends object>(
  context: CallContext,
  act: (runner: Runner) => Result,
): Promise<Result & { state: State }> {
  const { runner } = context;
  return runner.executor.inTurn(context.signal, () => ({ ...context.once(() => act(runner)), state: runner.state() }));
}

/** The same, ahead of the queue. */
export function atOnce<Result extends object>(
  context: CallContext,
  act: (runner: Runner) => Result,
): Result & { state: State } {
  const { runner } = context;
  return runner.executor.atOnce(() => ({ ...context.once(() => act(runner)), state: runner.state() }));
}
