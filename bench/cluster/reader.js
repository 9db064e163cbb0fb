// Times GetState from a thread of its own, so that decoding for the watchers does not count as the master's delay.
import { performance } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { connectMaster } from '../../dist/cluster/client/master-client.js';

const READS = 3_000;
const READ_GAP_MS = 10;

const { masterAddress, names } = workerData;
const master = connectMaster(masterAddress);
await master.call('GetState', {});
const readsMs = [];
for (let index = 0; index < READS; index++) {
  await delay(READ_GAP_MS);
  const startMs = performance.now();
  await master.call('GetState', { simulation: names[index % names.length] });
  readsMs.push(performance.now() - startMs);
}
master.close();
parentPort.postMessage(readsMs);
