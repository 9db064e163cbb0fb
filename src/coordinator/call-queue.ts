import { PendulumError } from '../model/errors.js';

const MOST_WAITING_CALLS = 10_000;

/** A call whose turn it is. Exactly one of its methods ends it. */
export interface Turn {
  readonly signal: AbortSignal | undefined;
  /** Builds the answer there and then, before the next call can change anything. */
  answer(): void;
  fail(error: unknown): void;
  cancel(): void;
}

/** The calls that wait to change one simulation, in order of arrival. */
export class CallQueue {
  private readonly waiting = new Map<Turn, (turn: Turn) => void>();

  /** `onAbort` is for a call that is cancelled after its turn has begun. */
  push<Result>(
    signal: AbortSignal | undefined,
    begin: (turn: Turn) => void,
    respond: () => Result,
    onAbort: () => void,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.size >= MOST_WAITING_CALLS) {
        throw new PendulumError(
          'RESOURCE_EXHAUSTED',
          `${MOST_WAITING_CALLS} calls already wait for this simulation, which is the most allowed`,
        );
      }
      const abort = (): void => (this.waiting.delete(turn) ? turn.cancel() : onAbort());
      const turn: Turn = {
        signal,
        answer: () => {
          try {
            resolve(respond());
            signal?.removeEventListener('abort', abort);
          } catch (error) {
            turn.fail(error);
          }
        },
        fail: (error) => {
          signal?.removeEventListener('abort', abort);
          reject(error instanceof Error ? error : new Error(String(error)));
        },
        cancel: () => turn.fail(new PendulumError('CANCELLED', 'the call was cancelled')),
      };
      this.waiting.set(turn, begin);
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort);
    });
  }

  /** Returns whether a call was waiting. */
  beginNext(): boolean {
    if (this.waiting.size === 0) return false;
    const [[turn, begin]] = this.waiting;
    this.waiting.delete(turn);
    try {
      begin(turn);
    } catch (error) {
      turn.fail(error);
    }
    return true;
  }

  failAll(error: PendulumError): void {
    for (const turn of this.waiting.keys()) turn.fail(error);
    this.waiting.clear();
  }
}
