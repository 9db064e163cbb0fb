import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import {
  forwarding,
  type StartWorker,
  type WorkerCommands,
  type WorkerSetup,
} from '../../../coordinator/worker-messages.js';
import { receive, sender, threadScript } from './messages.js';
import type { StoreAccess } from './store-link.js';

export interface WorkerData {
  setup: WorkerSetup;
  store: StoreAccess;
}

/** With no `memoryMb`, a worker's heap may grow as far as Node lets a process's. */
export function workerThreads(newStoreAccess: () => StoreAccess, memoryMb: number | undefined): StartWorker {
  // V8 puts this flag, which NODE_OPTIONS often has, before a thread's own limit. Threads that exist keep their heaps' sizes.
  if (memoryMb !== undefined) setFlagsFromString('--max-old-space-size=0');
  return (setup, events, onDeath) => {
    const store = newStoreAccess();
    const thread = new Worker(threadScript('worker-main'), {
      workerData: { setup, store } satisfies WorkerData,
      transferList: [store.port],
      resourceLimits: { maxOldGenerationSizeMb: memoryMb },
      // What this process was started with is for its main thread.
      execArgv: [],
    });
    let reason = 'it ended by itself';
    const onExit = (): void => onDeath(reason);
    receive(thread, events);
    thread.on('error', (error: NodeJS.ErrnoException) => {
      const isOutOfMemory = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      reason = isOutOfMemory
        ? 'it ran out of memory, which PENDULUM_WORKER_MEMORY_MB limits'
        : (error.stack ?? error.message);
    });
    thread.once('exit', onExit);
    return {
      commands: forwarding<WorkerCommands>(sender(thread)),
      async terminate() {
        await thread.off('exit', onExit).terminate();
      },
    };
  };
}
