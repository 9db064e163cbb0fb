// The master of a published page: the cluster's own, alone in a thread.
import type { RequestOf, UnaryMethod, WatchMethod } from '../../cluster/coordinator/api-types.js';
import { createInMemoryCluster } from '../../cluster/in-memory/cluster.js';
import { MemoryStore } from '../../cluster/in-memory/store.js';
import { browserClock } from './browser-clock.js';
import { serveCalls } from '../threads/thread-calls.js';

/** As through the gateway, which leaves out what is undefined. */
const viaJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

export function serveMaster(): void {
  const master = createInMemoryCluster({ clock: browserClock(), store: new MemoryStore(), isAlone: true });
  serveCalls(async function* ({ method, request, isStream }, signal) {
    const asked = viaJson(request);
    const answers = isStream
      ? master.watch(method as WatchMethod, asked as RequestOf<WatchMethod>, signal)
      : [await master.call(method as UnaryMethod, asked as RequestOf<UnaryMethod>, signal)];
    for await (const answer of answers) yield viaJson(answer);
  });
}
