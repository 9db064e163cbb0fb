import { MessageChannel, Worker } from 'node:worker_threads';
import type { StoreAdmin } from '../../../coordinator/history/store-interface.js';
import { forwarding } from '../../../coordinator/worker-messages.js';
import { threadScript } from './messages.js';
import {
  sharedInteger,
  valueOf,
  type StoreAccess,
  type StoreName,
  type StoreReply,
  type StoreThreadData,
} from './store-link.js';

/** The main thread's end of the store's thread. If that thread dies, so does the master. */
export class StoreThread {
  readonly durable = this.adminOf('durable');
  readonly scratch = this.adminOf('scratch');
  private readonly data: StoreThreadData;
  private readonly thread: Worker;
  /** Replies come in the order of the requests. */
  private readonly awaited: ((reply: StoreReply) => void)[] = [];

  constructor(path: string) {
    this.data = { path, longCount: sharedInteger() };
    this.thread = new Worker(threadScript('store-main'), { workerData: this.data, execArgv: [] });
    this.thread.on('message', (reply: StoreReply) => this.awaited.shift()?.(reply));
  }

  /** For one worker. Its port is to be transferred. */
  newAccess(): StoreAccess {
    const { port1, port2 } = new MessageChannel();
    const access = { ...this.data, replyCount: sharedInteger() };
    this.thread.postMessage({ ...access, port: port1 }, [port1]);
    return { ...access, port: port2 };
  }

  async close({ isOpen }: { isOpen: boolean }): Promise<void> {
    try {
      if (isOpen) await this.ask('durable', 'close', []);
    } finally {
      await this.thread.terminate();
    }
  }

  private adminOf(store: StoreName): StoreAdmin {
    return forwarding<StoreAdmin>((method, parameters) => this.ask(store, method, parameters));
  }

  private async ask(store: StoreName, method: string, parameters: unknown[]): Promise<unknown> {
    const isCounted = method === 'delete' || method === 'nextBackupPiece';
    if (isCounted) Atomics.add(this.data.longCount, 0, 1);
    this.thread.postMessage({ store, method, parameters, isCounted });
    return valueOf(await new Promise<StoreReply>((resolve) => this.awaited.push(resolve)));
  }
}
