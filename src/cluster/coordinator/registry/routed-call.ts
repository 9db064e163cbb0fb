import { cancelledCall, PendulumError } from '../../../core/basics/errors.js';
import type { CallTraits, Heading } from '../calls/call-routing-traits.js';

/** Whoever has the call at the moment. */
export interface Server {
  pull(itemCount: number): void;
  abort(reason: PendulumError | undefined): void;
}

export interface CallOrigin {
  /** Rises in order of arrival. */
  id: number;
  method: string;
  traits: CallTraits;
  heading: Heading;
  simulation: string;
  caller: string;
  arrivedAtMs: number;
  signal: AbortSignal | undefined;
}

/** A call on its way to a worker and back. It outlasts a move of its simulation, and its caller never notices one. */
export class RoutedCall {
  /** How far it had got on another worker. */
  progress: unknown;
  /** Its simulation has been asked to move for its sake. If that could not be, it is served where it is. */
  hasAskedToMove = false;
  private server: Server | undefined;
  private readonly responses: unknown[] = [];
  private owedCount = 0;
  private deliveredCount = 0;
  private ending: { error?: Error } | undefined;
  private wake: (() => void) | undefined;
  private readonly endListeners: (() => void)[] = [];

  constructor(
    readonly origin: CallOrigin,
    public request: unknown,
    public isHeavy: boolean,
  ) {
    const { signal } = origin;
    const abort = (): void => this.abort();
    signal?.addEventListener('abort', abort);
    this.onEnd(() => signal?.removeEventListener('abort', abort));
  }

  get isStream(): boolean {
    return this.origin.traits.stream !== undefined;
  }

  get isOver(): boolean {
    return this.ending !== undefined;
  }

  onEnd(listener: () => void): void {
    this.endListeners.push(listener);
  }

  /** With no server, it waits on this thread. */
  setServer(server: Server | undefined): void {
    this.server = server;
    if (this.origin.signal?.aborted) this.abort();
    else if (this.owedCount > 0) server?.pull(this.owedCount);
  }

  deliver(response: unknown): void {
    this.responses.push(response);
    this.owedCount--;
    this.deliveredCount++;
    if (this.isStream) this.wake?.();
    else this.end();
  }

  end(error?: Error): void {
    if (this.ending) return;
    this.ending = { error };
    this.server = undefined;
    for (const listener of this.endListeners) listener();
    this.wake?.();
  }

  /** Ends it here and at its worker, without waiting for that. */
  cut(error?: PendulumError): void {
    this.server?.abort(error);
    this.responses.length = 0;
    this.end(error);
  }

  async response(): Promise<unknown> {
    if (!this.ending) await new Promise<void>((wake) => (this.wake = wake));
    if (this.ending?.error) throw this.ending.error;
    return this.responses[0];
  }

  /** An item is computed only once it is asked for, or a few ahead for a reader that has taken many, so a slow reader costs no memory. */
  async *items(): AsyncGenerator {
    try {
      for (;;) {
        while (this.responses.length > 0) yield this.responses.shift();
        if (this.ending?.error) throw this.ending.error;
        if (this.ending) return;
        if (this.owedCount === 0) {
          this.owedCount = Math.min(1 + (this.deliveredCount >> 4), this.origin.traits.itemsAtOnce ?? 1);
          this.server?.pull(this.owedCount);
        }
        await new Promise<void>((wake) => (this.wake = wake));
      }
    } finally {
      this.cut();
    }
  }

  /** A worker that has begun a call knows best what to answer. */
  private abort(): void {
    const reason: unknown = this.origin.signal?.reason;
    const given = reason instanceof PendulumError ? reason : undefined;
    if (this.isStream) this.cut();
    else if (this.server) this.server.abort(given);
    else this.end(given ?? cancelledCall());
  }
}
