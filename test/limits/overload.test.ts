import { expect } from 'chai';
import { Coordinator } from '../../src/cluster/coordinator/coordinator.js';
import { InMemoryBroker } from '../../src/cluster/in-memory/broker.js';
import { inMemoryWorkers } from '../../src/cluster/in-memory/worker.js';
import { InstanceNode } from '../../src/cluster/daemons/instance/core/instance-node.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { rejectionOf, silentLogger as logger } from '../support/rpc-server.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

/** To an instance that needs `windowMs` for each window, and answers nothing meanwhile. */
function slowLink(clock, node, windowMs) {
  let listener, answer;
  let freeAtMs = 0;
  const reopen = () => {
    answer = node.connect();
    clock.after(1, () => listener.onOpen());
  };
  return {
    address: 'slow',
    reopen,
    open(given) {
      listener = given;
      reopen();
    },
    send(request) {
      const stream = answer;
      freeAtMs = Math.max(freeAtMs, clock.nowMs) + (request.orders.some(({ ticks }) => ticks > 0) ? windowMs : 1);
      clock.after(freeAtMs - clock.nowMs, () => stream === answer && listener.onResponse(stream(request)));
    },
  };
}

describe('an overloaded cluster', () => {
  async function withSlowInstance(windowMs) {
    const clock = new VirtualClock();
    const broker = new InMemoryBroker((arrive) => clock.after(0.1, arrive));
    const common = { cluster: 'pendulum', logger };
    const links = [
      slowLink(clock, new InstanceNode({ ...common, instanceId: 0, pid: 1, bus: broker.connect() }), windowMs),
    ];
    const [store, scratchStore] = [openStore(':memory:'), openStore(':memory:')];
    const master = new Coordinator({
      ...common,
      clock,
      bus: broker.connect(),
      loopBus: broker.connect(),
      links,
      store,
      scratchStore,
      catalog: store.catalog(),
      stopNotes: new Map(),
      startWorker: inMemoryWorkers({ clock, store, scratchStore }),
      heavyWorkerCount: 1,
    });
    await master.call('LoadScenario', { scenario: { onCollision: 'bounce', pendulums: PAIR } });
    return { clock, master };
  }

  it('gets through windows that take an instance longer than a frozen one is waited for', async () => {
    const { clock, master } = await withSlowInstance(5000);
    await master.call('Start', { manual: true });
    expect((await clock.resultOf(master.call('AdvanceTime', { seconds: 0.1 }))).state.time).to.equal(0.1);
  });

  it('keeps real time when each small window waits at the instance', async () => {
    const { clock, master } = await withSlowInstance(150);
    await master.call('Start', {});
    await clock.pass(5000);
    expect((await master.call('GetState', {})).state.time).to.be.within(4.5, 5);
  });

  describe('with a long replay to make', () => {
    async function withSlowPast() {
      const cluster = await virtualCluster({ onCollision: 'bounce', pendulums: PAIR });
      await cluster.call('Start', { manual: true });
      const { state } = await cluster.call('AdvanceTime', { seconds: 5 });
      await cluster.call('AdvanceTime', { seconds: 1 });
      cluster.clock.readingMs = 1;
      return { ...cluster, stateHash: state.stateHash };
    }

    for (const [method, request] of [
      ['Rewind', {}],
      ['Fork', { name: 'fork' }],
    ]) {
      it(`answers others during a ${method}, which then gives the exact state, once`, async () => {
        const { master, clock, state, stateHash } = await withSlowPast();
        let isOver = false;
        const twice = [1, 2].map(() =>
          master.call(method, { ...request, time: 5, requestId: 'r' }).finally(() => (isOver = true)),
        );
        expect((await state()).time).to.equal(6);
        expect(isOver).to.equal(false);
        const [first, second] = await clock.resultOf(Promise.all(twice));
        expect(first.state).to.include({ time: 5, stateHash });
        expect(second.state.timeline).to.equal(first.state.timeline);
      });
    }

    it('does not rewind into a run that has been replaced meanwhile, or once cancelled', async () => {
      const { master, clock, state } = await withSlowPast();
      const leaver = new AbortController();
      const cancelled = rejectionOf(master.call('Rewind', { time: 5 }, leaver.signal));
      leaver.abort();
      expect((await clock.resultOf(cancelled)).code).to.equal('CANCELLED');
      expect((await state()).time).to.equal(6);
      const overtaken = rejectionOf(master.call('Rewind', { time: 5 }));
      await master.call('Clear', {});
      expect((await clock.resultOf(overtaken)).message).to.match(/must be a retained time/);
      expect((await state()).pendulumCount).to.equal(0);
    });
  });
});
