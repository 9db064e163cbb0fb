import { expect } from 'chai';
import { InMemoryBroker } from '../../src/cluster/in-memory/broker.js';
import { Metrics } from '../../src/cluster/coordinator/registry/metrics.js';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { VirtualClock } from './virtual-clock.js';

/** The first collision is at 0.41733 s. */
export const PAIR = [
  { pivotX: 10, angle: -0.6 },
  { pivotX: 25, angle: 0.3 },
];

function fieldsIn(payload) {
  try {
    return JSON.parse(payload);
  } catch {
    return {};
  }
}

/** The real master and instances on a virtual clock, with a seat at their broker. */
export async function virtualCluster(
  scenario?,
  { instanceCount = 5, store = openStore(':memory:'), checkpointEveryMs = 10_000 } = {},
) {
  const clock = new VirtualClock();
  const broker = new InMemoryBroker((arrive) => clock.after(0.1, arrive));
  const logs = [];
  const log = (message, fields) => logs.push({ message, ...fields });
  const master = createInMemoryCluster({
    clock,
    instanceCount,
    broker,
    store,
    scratchStore: openStore(':memory:'),
    checkpointEveryMs,
    metrics: new Metrics(),
    logger: { info: log, warn: log, error: log },
  });
  const messages = [];
  const seat = broker.connect();
  const ignore = () => undefined;
  seat.open(['#'], {
    onUp: ignore,
    onDown: ignore,
    onMessage: ({ topic, payload }) => messages.push({ topic, atMs: clock.nowMs, ...fieldsIn(payload) }),
  });

  const call = (method, request = {}, signal?) => clock.resultOf(master.call(method, request, signal));
  const collect = async (method, request) => {
    const items = [];
    for await (const item of master.watch(method, request, new AbortController().signal)) items.push(item);
    return items;
  };
  const streamed = (method, request = {}) => clock.resultOf(collect(method, request));
  await clock.until(() => master.health.problems().length === 0);
  if (scenario) await call('LoadScenario', { scenario });
  return {
    clock,
    master,
    broker,
    store,
    logs,
    messages,
    call,
    streamed,
    /** For work that also takes turns of the real event loop. `meanwhile` is called between the clock's timers. */
    async outcomeOf(promise, meanwhile = () => undefined) {
      let isSettled = false;
      promise.catch(() => undefined).then(() => (isSettled = true));
      while (!isSettled) {
        const endMs = clock.nowMs + 50;
        await clock.until(() => (meanwhile(), isSettled || clock.nowMs >= endMs));
        await new Promise(setImmediate);
      }
      return promise;
    },
    exported: async () => Buffer.concat((await streamed('ExportRun')).map(({ data }) => data)).toString(),
    state: async (simulation?) => (await call('GetState', { simulation })).state,
    on: (topic) => messages.filter((message) => message.topic === topic),
    publish: (topic, payload) => seat.publish({ topic, payload: JSON.stringify(payload), qos: 1, retain: false }),
    /** Expects the call to be refused with this code and message, and to have changed nothing. */
    async refuses(method, request, code, message) {
      const before = await call('GetState');
      const error = await call(method, request).then(
        () => expect.fail(`${method} was accepted`),
        (reason) => reason,
      );
      expect(error.message).to.match(message);
      expect(error.code).to.equal(code);
      expect(await call('GetState')).to.deep.equal(before);
    },
  };
}
