import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { invoke } from '../../../coordinator/worker-messages.js';
import { failureIn } from '../../../../core/basics/errors.js';
import { openStore, type SqliteStore } from '../../../store/sqlite-store.js';
import { IN_MEMORY } from '../../../store/store-files.js';
import type { StoreAccess, StoreName, StoreReply, StoreRequest, StoreThreadData } from './store-link.js';

const { path, longCount } = workerData as StoreThreadData;
const stores: Partial<Record<StoreName, SqliteStore>> = {};

/** A store is opened at its first request, which a refusal is then the reply to. */
function replyTo(
  { store, method, parameters, isCounted }: StoreRequest,
  partOf: (store: SqliteStore) => object,
): StoreReply {
  try {
    const target = partOf((stores[store] ??= openStore(store === 'durable' ? path : IN_MEMORY)));
    return { value: invoke(target, method as never, parameters) };
  } catch (error) {
    return { failure: failureIn(error) };
  } finally {
    if (isCounted) Atomics.sub(longCount, 0, 1);
  }
}

function serveWorker({ port, replyCount }: StoreAccess): void {
  port.on('message', (request: StoreRequest) => {
    port.postMessage(replyTo(request, ({ simulationRows }) => simulationRows));
    Atomics.add(replyCount, 0, 1);
    Atomics.notify(replyCount, 0);
  });
}

const main = parentPort as MessagePort;
main.on('message', (message: StoreRequest | StoreAccess) => {
  if ('port' in message) serveWorker(message);
  else main.postMessage(replyTo(message, (store) => store));
});
