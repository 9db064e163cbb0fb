// The master of a published page: the cluster's own, alone in a thread.
import type { RequestOf, UnaryMethod, WatchMethod } from '../../cluster/coordinator/api-types.js';
import { createInMemoryCluster } from '../../cluster/in-memory/cluster.js';
import { MemoryStore } from '../../cluster/in-memory/store.js';
import { browserClock } from './browser-clock.js';
import { serveCalls } from './thread-calls.js';

export function serveMaster(): void {
  const master = createInMemoryCluster({ clock: browserClock(), store: new MemoryStore(), isAlone: true });
  serveCalls(async function* ({ method, request, isStream }, signal) {
    if (isStream) yield* master.watch(method as WatchMethod, request as RequestOf<WatchMethod>, signal);
    else yield await master.call(method as UnaryMethod, request as RequestOf<UnaryMethod>, signal);
  });
}
