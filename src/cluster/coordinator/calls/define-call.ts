// The calls that a simulation's worker answers.
import type { z } from 'zod';
import type { Command } from '../../../core/engine/commands.js';
import type { State } from '../../../core/model/state-types.js';
import type { Runner } from '../simulation/simulation-loop.js';
import type { Services } from '../simulation/shared-services.js';
import type { Simulations } from '../simulation/worker-simulations.js';
import type { CallMessage } from '../worker-messages.js';
import type { CallTraits, Need } from './call-routing-traits.js';
import { checkedCall, type Checked } from './shared-request-fields.js';

export interface Delivery extends Pick<CallMessage, 'method' | 'caller' | 'progress' | 'creation' | 'arrivedAtMs'> {
  services: Services;
  simulations: Simulations;
  signal: AbortSignal;
  /** Of the simulation that the request is for. */
  name: string;
}

export interface CallContext extends Delivery {
  requestId: string | undefined;
  /** Throws if the simulation is not on this worker. */
  readonly runner: Runner;
  /** Acts, unless the request's id has been seen, and returns the first result. That must be small, plain data. */
  once<Result>(act: () => Result): Result;
}

/** Who may make a call, its request's fields besides `simulation`, and what answers it once they are checked. */
export function defineCall<Fields extends z.ZodRawShape, Response>(
  traits: Need | CallTraits,
  fields: Fields,
  answer: (request: Checked<Fields>, context: CallContext) => Response,
) {
  return checkedCall(traits, fields, (request, delivery: Delivery) => {
    const { requestId } = request as { requestId?: string };
    const context: CallContext = {
      ...delivery,
      requestId,
      get runner() {
        return delivery.simulations.get(delivery.name);
      },
      once: (act) => context.runner.history.receipts.once(delivery.method, requestId, act),
    };
    return answer(request, context);
  });
}

/** A call that only reads, and takes its turn among the simulation's other readers. */
export function defineRead<Fields extends z.ZodRawShape, Response>(
  fields: Fields,
  read: (request: Checked<Fields>, context: CallContext) => Response,
) {
  return defineCall('read', fields, (request, context) =>
    context.runner.reads.take(context.signal, () => read(request, context)),
  );
}

/** Acts once, when the calls before it are done, and answers with the result and the state. */
export function inTurn<Result extends object>(
  context: CallContext,
  act: (runner: Runner) => Result,
): Promise<Result & { state: State }> {
  const { runner } = context;
  return runner.inTurn(context.signal, () => ({ ...context.once(() => act(runner)), state: runner.state() }));
}

/** The same, ahead of the queue. */
export function atOnce<Result extends object>(
  context: CallContext,
  act: (runner: Runner) => Result,
): Result & { state: State } {
  const { runner } = context;
  return runner.atOnce(() => ({ ...context.once(() => act(runner)), state: runner.state() }));
}

/** Applies the command, and returns what the run has warned of because of it. */
export function applyWithWarnings({ history, executor }: Runner, command: Command): string[] {
  const { control } = history.simulation;
  const earlierCount = control.warnings.length;
  executor.apply(command);
  return control.warnings.slice(earlierCount);
}
