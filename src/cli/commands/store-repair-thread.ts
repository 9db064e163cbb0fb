import { parentPort, workerData } from 'node:worker_threads';
import { failureIn } from '../../core/basics/errors.js';
import { restoreBackup } from '../../cluster/store/recovery/backups.js';
import { salvageStore } from '../../cluster/store/recovery/salvage.js';
import type { Repair, RepairReply } from './store-repair.js';

function replyTo({ path, backup }: Repair): RepairReply {
  try {
    return { result: backup === undefined ? salvageStore(path) : restoreBackup(backup, path) };
  } catch (error) {
    return { failure: failureIn(error) };
  }
}

parentPort?.postMessage(replyTo(workerData as Repair));
