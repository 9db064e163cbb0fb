// Calls and streams between the page and one of its threads.
import { type ErrorCode, messageOf, PendulumError } from '../../core/basics/errors.js';
import { startThread, type ThreadName } from './start-thread.js';

export interface ThreadCall {
  method: string;
  request: unknown;
  isStream?: boolean;
}

/** With no call, it cancels that one. */
interface Asked {
  id: number;
  call?: ThreadCall;
}
type Answered = { id: number } & ({ item: unknown } | { failure?: { code: ErrorCode; message: string } });

interface Listener {
  onItem: (item: unknown) => void;
  onEnd: (error?: PendulumError) => void;
}

/** The page's end. The thread starts with the first call. */
export class ThreadClient {
  readonly #name: ThreadName;
  readonly #listeners = new Map<number, Listener>();
  #thread: Worker | undefined;
  #failure: PendulumError | undefined;
  #callCount = 0;

  constructor(name: ThreadName) {
    this.#name = name;
  }

  call(method: string, request: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.open({ method, request }, { onItem: resolve, onEnd: (error) => error && reject(error) });
    });
  }

  /** Returns what cancels it. */
  open(call: ThreadCall, listener: Listener): () => void {
    const id = ++this.#callCount;
    this.#listeners.set(id, listener);
    this.#send({ id, call });
    return () => {
      if (this.#listeners.delete(id)) this.#send({ id });
    };
  }

  /** Ends the thread in the midst of its work. No call is answered after that. */
  terminate(): void {
    this.#thread?.terminate();
    this.#listeners.clear();
  }

  #send(asked: Asked): void {
    try {
      if (this.#failure) queueMicrotask(() => this.#fail(''));
      else (this.#thread ??= this.#start()).postMessage(asked);
    } catch (error) {
      queueMicrotask(() => this.#fail(messageOf(error)));
    }
  }

  #start(): Worker {
    const thread = startThread(this.#name);
    thread.addEventListener('message', ({ data }: MessageEvent<Answered>) => this.#hear(data));
    thread.addEventListener('error', (event) => this.#fail(event.message || 'this site forbids it a thread'));
    return thread;
  }

  #hear(answer: Answered): void {
    const listener = this.#listeners.get(answer.id);
    if ('item' in answer) return listener?.onItem(answer.item);
    this.#listeners.delete(answer.id);
    listener?.onEnd(answer.failure && new PendulumError(answer.failure.code, answer.failure.message));
  }

  #fail(cause: string): void {
    this.#failure ??= new PendulumError('INTERNAL', `the engine cannot run in this browser (${cause})`);
    for (const id of [...this.#listeners.keys()]) this.#hear({ id, failure: this.#failure });
  }
}

/** The thread's end. */
export function serveCalls(answer: (call: ThreadCall, signal: AbortSignal) => AsyncIterable<unknown>): void {
  const open = new Map<number, AbortController>();
  const send = (answered: Answered) => postMessage(answered);

  async function serve({ id, call }: Asked): Promise<void> {
    if (!call) return open.get(id)?.abort();
    const controller = new AbortController();
    open.set(id, controller);
    try {
      for await (const item of answer(call, controller.signal)) send({ id, item });
      send({ id });
    } catch (error) {
      send({
        id,
        failure: { code: error instanceof PendulumError ? error.code : 'INTERNAL', message: messageOf(error) },
      });
    } finally {
      open.delete(id);
    }
  }
  addEventListener('message', ({ data }: MessageEvent<Asked>) => void serve(data));
}
