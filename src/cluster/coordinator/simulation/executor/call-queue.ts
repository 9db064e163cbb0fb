import { cancelledCall, hasCode, PendulumError } from '../../../../core/basics/errors.js';
import { LIMITS } from '../../../../core/basics/limits.js';

/** A call whose turn it is. Either of its methods ends it. */
export interface Turn {
  readonly signal: AbortSignal;
  /** Builds the answer there and then, before the next call can change anything. */
  answer(): void;
  fail(error: unknown): void;
}

/** The calls that wait to change one simulation, in order of arrival. */
export class CallQueue {
  private readonly waiting = new Map<Turn, (turn: Turn) => void>();
  private readonly cancelled: Turn[] = [];

  push<Result>(signal: AbortSignal, begin: (turn: Turn) => void, respond: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.size >= LIMITS.waitingCalls) {
        throw new PendulumError(
          'RESOURCE_EXHAUSTED',
          `${LIMITS.waitingCalls} calls already wait for this simulation, which is the most allowed`,
        );
      }
      const turn: Turn = {
        signal,
        answer: () => {
          try {
            resolve(respond());
          } catch (error) {
            turn.fail(error);
          }
        },
        fail: (error) => reject(error instanceof Error ? error : new Error(String(error))),
      };
      const cancel = (): void => {
        if (this.waiting.delete(turn)) this.cancelled.push(turn);
      };
      this.waiting.set(turn, begin);
      if (signal.aborted) cancel();
      else signal.addEventListener('abort', cancel, { once: true });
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

  /** Those that were cancelled before their turn, and have yet to be told so. */
  takeCancelled(): Turn[] {
    return this.cancelled.splice(0);
  }

  failAll(error: Error): void {
    for (const turn of [...this.takeCancelled(), ...this.waiting.keys()]) turn.fail(error);
    this.waiting.clear();
  }
}

/** The error for a call whose signal has aborted. */
export function cancellationOf({ signal }: Turn, waitingFor: readonly string[]): PendulumError {
  if (!hasCode(signal.reason, 'DEADLINE_EXCEEDED')) return cancelledCall();
  const doing = waitingFor.length > 0 ? `waiting for ${waitingFor.join(', ')}` : 'still advancing';
  return new PendulumError('DEADLINE_EXCEEDED', `the deadline passed while time was ${doing}`);
}
