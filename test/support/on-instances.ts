import { expect } from 'chai';
import { Lookahead } from '../../src/cluster/coordinator/instances/order-flights-ahead.js';
import { SILENT_LOGGER } from '../../src/cluster/in-memory/cluster.js';
import { InstanceNode } from '../../src/cluster/daemons/instance/core/instance-node.js';
import { PHYSICS_VERSION } from '../../src/core/dynamics/physics-version.js';

/** Runs it with its flights from two instances. Returns those, and how many pendulums' flights came from them. */
export function flyOnInstances({ simulation }, ticks) {
  let [generation, usedCount] = [0, 0];
  const orders = [];
  const nodes = [0, 1].map(
    (instanceId) => new InstanceNode({ cluster: 'lab', instanceId, pid: 1, bus: { open() {} }, logger: SILENT_LOGGER }),
  );
  const streams = nodes.map((node) => node.connect());
  streams.forEach((send, instanceId) =>
    send({ hello: { cluster: 'lab', epoch: 1, physicsVersion: PHYSICS_VERSION, instanceId }, orders: [], forget: [] }),
  );
  const peers = nodes.map((_, id) => ({ isReady: true, send: (order) => orders.push([id, order]) }));
  const pool = { peers, placement: 0, ownerOf: (id) => id % 2, nextGeneration: () => ++generation };
  const lookahead = new Lookahead('default', pool, { monotonicMs: () => 0 });
  while (simulation.now.tick < ticks) {
    if (simulation.tick({ tick: ticks, thirds: 0 }, lookahead)) continue;
    usedCount += lookahead.window?.usedCount ?? 0;
    lookahead.request(simulation.world, 4, { stopId: '', isStopped: false });
    for (const [id, order] of orders.splice(0))
      expect(lookahead.accept(id, streams[id]({ orders: [order], forget: [] }).answers[0])).to.equal(true);
  }
  return { nodes, usedCount: usedCount + lookahead.window.usedCount };
}
