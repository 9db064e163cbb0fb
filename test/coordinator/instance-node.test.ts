import { expect } from 'chai';
import { SILENT_LOGGER } from '../../src/cluster/in-memory/cluster.js';
import { InstanceNode } from '../../src/cluster/daemons/instance/core/instance-node.js';
import { PHYSICS_VERSION } from '../../src/core/dynamics/physics-version.js';
import { packedRow } from '../support/engine.js';

function instance() {
  const published = [];
  let listener;
  const bus = { open: (_, given) => (listener = given), publish: ({ payload }) => published.push(JSON.parse(payload)) };
  const node = new InstanceNode({ cluster: 'lab', instanceId: 2, pid: 1, bus, logger: SILENT_LOGGER });
  const connect = (changes = {}) => {
    const send = node.connect();
    const hello = { cluster: 'lab', epoch: 5, physicsVersion: PHYSICS_VERSION, instanceId: 2, ...changes };
    const { refusal } = send({ hello, orders: [], forget: [] }).welcome;
    const order = (generation, baseGeneration) => {
      const updates = Float64Array.from(baseGeneration === 0 ? packedRow(0, 2, { angle: 0.5 }) : []);
      const fields = {
        simulation: 'default',
        time: 0,
        firstTick: 0,
        ticks: 3,
        rowCount: 1,
        stopId: '5-0',
        isStopped: false,
      };
      return send({ orders: [{ ...fields, generation, baseGeneration, updates }], forget: [] }).answers[0];
    };
    return { refusal, order };
  };
  const command = (type, stopId) =>
    listener.onMessage({ topic: `lab/collision/${type}`, payload: JSON.stringify({ stopId }), retain: false });
  return { node, connect, command, published };
}

describe('an instance', () => {
  it('refuses another cluster, physics version or instance id, and an older master, by name', () => {
    const { connect } = instance();
    expect(connect({ cluster: 'shop' }).refusal).to.contain('cluster "lab", not "shop"');
    expect(connect({ physicsVersion: 0 }).refusal).to.contain('physics version');
    expect(connect({ instanceId: 3 }).refusal).to.contain('instance 2, not 3');
    const old = connect();
    expect([old.refusal, connect({ epoch: 6 }).refusal]).to.deep.equal(['', '']);
    expect(connect().refusal).to.contain('newer master');
    expect(old.order(1, 0)).to.equal(undefined);
  });

  it('commits a window only when the next order builds on it', () => {
    const { node, connect } = instance();
    const { order } = connect();
    const { flights } = order(1, 0);
    expect(node.state('').pendulums[0].angle).to.equal(0.5);
    expect(order(3, 2).refusal).to.contain('lacks');
    expect(order(1, 0).refusal).to.contain('out of date');
    order(4, 1);
    expect(node.state('').pendulums[0].angle).to.equal(flights[6]).and.be.below(0.5);
  });

  it('refuses to advance from a stop until its restart, and leaves an emergency stop to the master', () => {
    const { connect, command, published } = instance();
    const { order } = connect();
    order(1, 0);
    command('stop', undefined);
    expect(order(2, 1).refusal).to.equal('');
    command('stop', '5-1');
    expect(order(3, 2).refusal).to.contain('stopped');
    command('restart', '5-1');
    expect(order(4, 2).flights).to.have.length(9);
    expect(published).to.deep.equal(
      ['stopped', 'restarted'].map((status) => ({ instanceId: 2, status, stopId: '5-1' })),
    );
  });
});
