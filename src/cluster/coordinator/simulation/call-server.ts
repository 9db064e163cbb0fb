import { cancelledCall, errorFrom, failureIn, PendulumError, type Failure } from '../../../core/basics/errors.js';
import { TooHeavy, withinAllowance } from '../../../core/basics/work-budget.js';
import type { CallTraits } from '../calls/call-routing-traits.js';
import type { Delivery } from '../calls/define-call.js';
import { SIMULATION_CALLS } from '../calls/index.js';
import type { Call } from '../calls/shared-request-fields.js';
import type { CallMessage } from '../worker-messages.js';
import { Relocation } from './leaving-a-worker.js';
import type { Services } from './shared-services.js';
import type { Simulations } from './worker-simulations.js';

/** For requests and responses that cross as their bytes, so that the main thread never has to read one. */
export interface Codec {
  /** Decodes the request for `answer`, which must be called before this returns. */
  serve<Result>(method: string, request: unknown, answer: (decoded: unknown) => Result): Result | Promise<Result>;
  encode(method: string, response: unknown): unknown;
}

const PLAIN: Codec = { serve: (_method, request, answer) => answer(request), encode: (_method, response) => response };

/** One for all calls, since a stack trace each time is costly. */
const CALL_ENDED = cancelledCall();

interface OpenCall {
  controller: AbortController;
  /** How many more items a stream has been asked for. */
  askedCount: number;
  onAsked?: () => void;
}

/** Answers the calls that reach one worker, or bounces them. */
export class CallServer {
  private readonly open = new Map<number, OpenCall>();

  constructor(
    private readonly services: Services,
    private readonly simulations: Simulations,
    private readonly codec = PLAIN,
  ) {}

  async serve(message: CallMessage): Promise<void> {
    const { id, method } = message;
    const { events } = this.services;
    const call = SIMULATION_CALLS[method as keyof typeof SIMULATION_CALLS] as Call<unknown, Delivery, unknown>;
    const codec = this.codecOf(call.traits);
    const open: OpenCall = { controller: new AbortController(), askedCount: 0 };
    this.open.set(id, open);
    try {
      const result = await this.begin(call, codec, message, open.controller.signal);
      if (call.traits.stream) await this.stream(message, codec, result as AsyncIterable<unknown>, open);
      else events.onResponse(id, codec.encode(method, result));
    } catch (error) {
      this.fail(message, error);
    } finally {
      this.open.delete(id);
      open.controller.abort(CALL_ENDED);
    }
  }

  pull(id: number, itemCount: number): void {
    const open = this.open.get(id);
    if (!open) return;
    open.askedCount += itemCount;
    open.onAsked?.();
  }

  abort(id: number, reason: Failure | undefined): void {
    const open = this.open.get(id);
    open?.controller.abort(reason ? errorFrom(reason) : CALL_ENDED);
    open?.onAsked?.();
  }

  private codecOf({ encodedAs }: CallTraits): Codec {
    const { codec } = this;
    if (encodedAs === undefined) return codec;
    if (encodedAs === 'nothing') return PLAIN;
    return {
      serve: (_method, request, answer) => codec.serve(encodedAs, request, answer),
      encode: (_method, response) =>
        Array.isArray(response)
          ? response.map((item) => codec.encode(encodedAs, item))
          : codec.encode(encodedAs, response),
    };
  }

  private begin(
    call: Call<unknown, Delivery, unknown>,
    codec: Codec,
    message: CallMessage,
    signal: AbortSignal,
  ): unknown {
    const { services, simulations } = this;
    const { method, caller, progress, creation, arrivedAtMs, simulation: name } = message;
    const delivery = { method, caller, progress, creation, arrivedAtMs, name, services, simulations, signal };
    try {
      return withinAllowance(simulations.find(name)?.allowance ?? services.allowance, () =>
        codec.serve(method, message.request, (request) => call(request, delivery)),
      );
    } finally {
      services.held.add(0);
    }
  }

  private async stream(
    { id, method }: CallMessage,
    codec: Codec,
    items: AsyncIterable<unknown>,
    open: OpenCall,
  ): Promise<void> {
    const { events } = this.services;
    const isWanted = async (): Promise<boolean> => {
      const { signal } = open.controller;
      while (open.askedCount === 0 && !signal.aborted) await new Promise<void>((resolve) => (open.onAsked = resolve));
      return !signal.aborted;
    };
    if (await isWanted()) {
      for await (const item of items) {
        open.askedCount--;
        events.onResponse(id, codec.encode(method, item));
        if (!(await isWanted())) break;
      }
    }
    events.onEnd(id);
  }

  private fail({ id, method, request, progress }: CallMessage, error: unknown): void {
    const { events, logger } = this.services;
    if (error instanceof Relocation)
      events.onBounce(id, { request, progress: error.progress ?? progress, isHeavy: false });
    else if (error instanceof TooHeavy) events.onBounce(id, { request, progress, isHeavy: true });
    else {
      if (!(error instanceof PendulumError))
        logger.error('a call failed', { method, cause: error instanceof Error ? error.stack : String(error) });
      events.onEnd(id, failureIn(error));
    }
  }
}
