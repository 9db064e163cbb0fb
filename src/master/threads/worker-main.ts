import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from 'node:worker_threads';
import type { Codec } from '../../coordinator/simulation/call-server.js';
import { SimulationWorker } from '../../coordinator/simulation/worker.js';
import { forwarding, type WorkerEvents } from '../../coordinator/worker-port.js';
import { COST, foresee } from '../../model/work.js';
import { holding } from '../../rpc/held-requests.js';
import { clusterService, simulationService } from '../../rpc/protos.js';
import { partCountOf } from '../../rpc/request-parts.js';
import { systemClock } from '../../rpc/system-clock.js';
import { EncodedStore } from '../../store/encoded-store.js';
import type { SimulationRows } from '../../store/simulation-rows.js';
import { IN_MEMORY } from '../../store/store-files.js';
import { receive, sender } from './messages.js';
import { valueOf, type StoreName, type StoreReply, type StoreRequest } from './store-link.js';
import type { WorkerData } from './worker-thread.js';

const { setup, store: access } = workerData as WorkerData;

function storeNamed(store: StoreName, path: string): EncodedStore {
  const { port, hasReply, longCount } = access;
  const rows = forwarding<SimulationRows>((method, parameters) => {
    const request: StoreRequest = { store, method, parameters, isCounted: !setup.isLight };
    Atomics.store(hasReply, 0, 0);
    port.postMessage(request);
    if (request.isCounted) Atomics.add(longCount, 0, 1);
    while (Atomics.load(hasReply, 0) === 0) Atomics.wait(hasReply, 0, 0);
    return valueOf(receiveMessageOnPort(port)?.message as StoreReply);
  });
  return new EncodedStore(rows, path, () => Atomics.load(longCount, 0) > 0);
}

const methods = { ...simulationService.methods, ...clusterService.methods };
const codec: Codec = {
  serve(method, bytes, answer) {
    const { buffer, byteOffset, byteLength } = bytes as Uint8Array;
    const request = methods[method].requestDeserialize(Buffer.from(buffer, byteOffset, byteLength));
    foresee(COST.item * partCountOf(request));
    return holding(request, () => answer(request));
  },
  encode: (method, response) => methods[method].responseSerialize(response as object),
};

const main = parentPort as MessagePort;
const stores = { store: storeNamed('durable', access.path), scratchStore: storeNamed('scratch', IN_MEMORY) };
receive(
  main,
  new SimulationWorker(setup, forwarding<WorkerEvents>(sender(main)), { ...stores, clock: systemClock, codec }),
);
