import { PendulumError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';

/** A call whose turn it is. Either of its methods ends it. */
export interface Turn {
  readonly signal: AbortSignal | undefined;
  /** Builds the answer there and then, before the next call can change anything. */
  answer(): void;
  fail(error: unknown): void;
}

export interface QueueHost {
  /** A call has been cancelled after its turn began. */
  wake(): void;
  waitingFor(): string[];
}

/** The calls that wait to change one simulation, in order of arrival. */
export class CallQueue {
  private readonly waiting = new Map<Turn, (turn: Turn) => void>();

  constructor(private readonly host: QueueHost) {}

  push<Result>(signal: AbortSignal | undefined, begin: (turn: Turn) => void, respond: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.size >= LIMITS.waitingCalls) {
        throw new PendulumError(
          'RESOURCE_EXHAUSTED',
          `${LIMITS.waitingCalls} calls already wait for this simulation, which is the most allowed`,
        );
      }
      const abort = (): void => (this.waiting.delete(turn) ? turn.fail(this.cancellation(turn)) : this.host.wake());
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

  /** The error for a call whose signal has aborted. */
  cancellation({ signal }: Turn): PendulumError {
    const reason: unknown = signal?.reason;
    if (!(reason instanceof PendulumError) || reason.code !== 'DEADLINE_EXCEEDED')
      return new PendulumError('CANCELLED', 'the call was cancelled');
    const awaited = this.host.waitingFor().join(', ');
    return new PendulumError(
      'DEADLINE_EXCEEDED',
      `the deadline passed while time was ${awaited ? `waiting for ${awaited}` : 'still advancing'}`,
    );
  }

  failAll(error: PendulumError): void {
    for (const turn of this.waiting.keys()) turn.fail(error);
    this.waiting.clear();
  }
}
