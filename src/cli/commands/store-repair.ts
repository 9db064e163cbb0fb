// SQLite holds its thread for as long as a store takes to copy. That is another, so that this one can hear Ctrl-C.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorFrom, type Failure } from '../../core/basics/errors.js';
import type { StoredSimulation } from '../../cluster/store/recovery/backups.js';
import { removeDraftOf } from '../../cluster/store/store-files.js';
import { cleaningUpAtSignal } from '../ending-signals.js';

export interface Repair {
  /** Of the store. */
  path: string;
  /** The file to restore. Without one, the store is salvaged. */
  backup?: string;
}

export interface RepairResult {
  losses?: string[];
  simulations: StoredSimulation[];
  setAsideIn?: string;
}

export type RepairReply = { result: RepairResult } | { failure: Failure };

export function repairStore(repair: Repair): Promise<RepairResult> {
  return cleaningUpAtSignal(
    () => removeDraftOf(repair.path),
    async () => {
      const thread = new Worker(new URL('store-repair-thread.js', import.meta.url), {
        workerData: repair,
        execArgv: [],
      });
      const [reply] = (await once(thread, 'message')) as [RepairReply];
      if ('failure' in reply) throw errorFrom(reply.failure);
      return reply.result;
    },
  );
}
