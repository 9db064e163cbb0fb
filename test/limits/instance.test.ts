import { expect } from 'chai';
import { InstanceNode } from '../../src/cluster/daemons/instance/core/instance-node.js';
import { PHYSICS_VERSION } from '../../src/core/dynamics/physics-version.js';
import { packedRow } from '../support/engine.js';
import { loweredLimits, many } from '../support/limits.js';
import { seededRandom } from '../support/random.js';
import { silentLogger } from '../support/rpc-server.js';

const hello = { cluster: 'pendulum', instanceId: 0, physicsVersion: PHYSICS_VERSION, epoch: 1 };
const update = (row, velocity = 0) => packedRow(row, row, { angle: 0.1, angularVelocity: velocity });

describe('an instance that is given odd orders', () => {
  const lower = loweredLimits();
  let node, send, generation;

  function order({ updates = update(0), ...fields }) {
    const usual = {
      simulation: 'default',
      baseGeneration: 0,
      time: 0,
      firstTick: 0,
      ticks: 1,
      rowCount: 1,
      stopId: '1-0',
    };
    const orders = [{ ...usual, generation: ++generation, updates: Float64Array.from(updates), ...fields }];
    return send({ orders, forget: [] }).answers[0];
  }

  beforeEach(() => {
    lower({ workPerTick: 1e7 });
    node = new InstanceNode({ cluster: 'pendulum', instanceId: 0, pid: 1, bus: { open() {} }, logger: silentLogger });
    send = node.connect();
    generation = 0;
    send({ hello, orders: [], forget: [] });
  });

  it('refuses an epoch that no later master could pass', () => {
    for (const epoch of [NaN, Infinity, 2 ** 53])
      expect(node.connect()({ hello: { ...hello, epoch }, orders: [], forget: [] }).welcome.refusal).to.match(/epoch/);
    expect(order({}).refusal).to.equal('');
  });

  it('refuses windows that would take unbounded time or memory', () => {
    expect(order({ ticks: 2 ** 31 - 1 }).refusal).to.match(/2147483647 ticks/);
    expect(order({ rowCount: 2 ** 31 - 1 }).refusal).to.match(/2147483647 rows/);
    expect(order({ updates: update(1e9) }).refusal).to.match(/row 1000000000/);
    expect(order({ ticks: 1e6, updates: update(0, 1e4) }).refusal).to.match(/more work than is allowed/);
  });

  it('answers any seeded sequence of them, and can still be read', () => {
    const random = seededRandom(1);
    const refusals = many(3000, () => {
      const updates = many(random.below(4), (row) =>
        update(random.pick([row, row, row, -1, 0.5, 7, NaN]), random.pick([0, NaN, 1e300])),
      );
      const { refusal } = order({
        baseGeneration: random.pick([0, generation]),
        rowCount: random.pick([0, 1, 2, 3, -1]),
        ticks: random.pick([0, 1, 9, -1, 2 ** 31 - 1]),
        updates: updates.flat().slice(random.pick([0, 0, 0, 5])),
      });
      expect(node.state('default').pendulums.length).to.be.at.most(3);
      return refusal;
    });
    expect(refusals.filter((refusal) => refusal === '').length).to.be.within(50, 2950);
  });
});
