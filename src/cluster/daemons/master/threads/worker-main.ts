import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from 'node:worker_threads';
import type { Codec } from '../../../coordinator/simulation/call-server.js';
import { SimulationWorker } from '../../../coordinator/simulation/worker.js';
import { forwarding, type WorkerEvents } from '../../../coordinator/worker-messages.js';
import { bufferOf } from '../../../common/buffer-views.js';
import { COST, foresee } from '../../../../core/basics/work-budget.js';
import { holding } from '../../../rpc/server/request-memory-limit.js';
import { masterMethods } from '../../../rpc/protos.js';
import { partCountOf } from '../../../rpc/server/request-size.js';
import { systemClock } from '../../../rpc/system-clock.js';
import { EncodedStore } from '../../../store/encode-records.js';
import type { SimulationRows } from '../../../store/simulation-sql.js';
import { IN_MEMORY } from '../../../store/store-files.js';
import { receive, sender } from './messages.js';
import { valueOf, type StoreName, type StoreReply, type StoreRequest } from './store-link.js';
import type { WorkerData } from './worker-thread.js';

const { setup, store: access } = workerData as WorkerData;

/** Replies come in the order of the requests. */
const awaited: { reply?: StoreReply }[] = [];

function takeReplies(): void {
  for (let taken = receiveMessageOnPort(access.port); taken; taken = receiveMessageOnPort(access.port))
    Object.assign(awaited.shift() ?? {}, { reply: taken.message as StoreReply });
}

function ask(store: StoreName, method: string, parameters: unknown[]) {
  const { port, replyCount, longCount } = access;
  const request: StoreRequest = { store, method, parameters, isCounted: !setup.isLight };
  const slot: (typeof awaited)[number] = {};
  port.postMessage(request);
  awaited.push(slot);
  if (request.isCounted) Atomics.add(longCount, 0, 1);
  const replyNow = (): StoreReply | undefined => {
    takeReplies();
    return slot.reply;
  };
  return {
    isOver: () => replyNow() !== undefined,
    finish(): unknown {
      for (;;) {
        const seenCount = Atomics.load(replyCount, 0);
        const reply = replyNow();
        if (reply) return valueOf(reply);
        Atomics.wait(replyCount, 0, seenCount);
      }
    },
  };
}

function storeNamed(store: StoreName, path: string): EncodedStore {
  return new EncodedStore(
    forwarding<SimulationRows>((method, parameters) => ask(store, method, parameters).finish()),
    path,
    () => Atomics.load(access.longCount, 0) > 0,
    (...parameters) => ask(store, 'commit', parameters),
  );
}

const codec: Codec = {
  serve(method, bytes, answer) {
    const request = masterMethods[method].requestDeserialize(bufferOf(bytes as Uint8Array));
    foresee(COST.item * partCountOf(request));
    return holding(request, () => answer(request));
  },
  encode: (method, response) => masterMethods[method].responseSerialize(response as object),
};

const main = parentPort as MessagePort;
const stores = { store: storeNamed('durable', access.path), scratchStore: storeNamed('scratch', IN_MEMORY) };
receive(
  main,
  new SimulationWorker(setup, forwarding<WorkerEvents>(sender(main)), { ...stores, clock: systemClock, codec }),
);
