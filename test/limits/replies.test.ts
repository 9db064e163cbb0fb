import { expect } from 'chai';
import { READ_CALLS } from '../../src/cluster/coordinator/calls/read-calls.js';
import { KEPT } from '../../src/core/basics/limits.js';
import { allPendulums, readPages } from '../../src/cluster/common/read-all-pages.js';
import { Recent } from '../../src/core/basics/containers/recent-items.js';
import { delivered, longName, many } from '../support/limits.js';
import { virtualCluster } from '../support/virtual-cluster.js';

describe('replies at the limits', () => {
  it('give every pendulum of a trajectory, or say where the list was cut', async () => {
    const { streamed } = await virtualCluster({ pendulums: many(20_003, (id) => ({ pivotX: 10 * id })) });
    const shapeOf = async (filter?) =>
      (await streamed('GetTrajectory', { filter }))
        .map((sample) => delivered('GetTrajectory', sample))
        .map(({ time, pendulums, nextId }) => [time, pendulums.length, nextId]);
    expect(await shapeOf()).to.eql([
      [0, 20_000, 20_000],
      [0, 3, undefined],
    ]);
    expect(await shapeOf({ limit: 5 })).to.eql([[0, 5, 5]]);
  });

  it('fit an advance among obstacles with the longest names, and say what they leave out', async () => {
    const scenario = {
      onCollision: 'bounce',
      restitution: 0,
      pendulums: many(20_000, (id) => ({ pivotX: 10 * id, torque: id < 10_000 ? 1 : 0, angularVelocity: 0.001 })),
      obstacles: many(10_000, (id) => ({ id: longName(id), vertices: [{ x: 10 * id + 2.001, y: 0 }] })),
      events: many(510, () => ({ time: 0.001, removeObstacle: { obstacle: longName(20_000) } })),
    };
    const { call } = await virtualCluster(scenario);
    await call('Start', { manual: true });
    const reply = delivered('AdvanceTime', await call('AdvanceTime', { seconds: 2 / 60 }));
    expect(reply).to.include({ collisionsLeftOut: 5_000, eventsLeftOut: 10 });
    expect(reply.state.restingContacts).to.have.length(reply.state.nextId);
    const readFrom = async (fromId) => delivered('GetState', await call('GetState', { filter: { fromId } })).state;
    expect((await allPendulums(reply.state, readFrom)).map(({ id }) => id)).to.eql(many(20_000, (id) => id));
    expect(await allPendulums(await readFrom(0), readFrom)).to.have.length(20_000);
    for (const method of ['GetScene', 'GetScenario']) delivered(method, await call(method));
    delivered('ListCollisions', await call('ListCollisions', { pageSize: 10_000 }));
  });

  it('say when resting contacts are left out', async () => {
    const pendulums = many(10_002, (id) => [
      { pivotX: 20 * id, torque: 1 },
      { pivotX: 20 * id + 4, torque: -1 },
    ]).flat();
    const { call } = await virtualCluster({
      pendulums: pendulums.map((pendulum, index) => ({ ...pendulum, id: (index >> 1) + (index % 2) * 20_000 })),
    });
    await call('Start', { manual: true });
    expect((await call('StepOnce')).state.warnings.join()).to.match(/only 10000 of these pendulums' 10002 resting/);
  });

  it('end a page of events early for long names', async () => {
    const events = many(10_000, (id) => ({ time: 0, removeObstacle: { obstacle: longName(id) } }));
    const { call } = await virtualCluster({ events });
    await call('Start', { manual: true });
    const pages = await readPages(async (pageToken) =>
      delivered('ListEvents', await call('ListEvents', { pageSize: 10_000, pageToken })),
    );
    expect(pages.flatMap(({ events }) => events)).to.have.length(10_000);
  });

  it("end a page of stops early for long names, and list simulations without their stops' acks", async () => {
    const { state } = await virtualCluster();
    const acks = many(100, (index) => ({ participant: longName(index), stoppedMs: 1, restartedMs: 1 }));
    const lastStop = { stopId: '1-1', reason: 'collision', time: 1, timestamp: 1, acks };
    const stops = new Recent(KEPT.stops);
    for (let count = 0; count < 300; count++) stops.push(lastStop);
    const runner = { history: { stops }, reads: { take: (_signal, read) => read() } };
    const master = { simulations: { get: () => runner } };
    const pages = await readPages(async (pageToken) =>
      delivered('ListStops', await READ_CALLS.ListStops({ pageToken }, master)),
    );
    expect(pages.flatMap(({ stops }) => stops)).to.have.length(300);

    const one = { ...(await state()), pendulums: [], lastStop };
    const { simulations } = delivered('ListSimulations', { simulations: many(1000, () => one) });
    expect(simulations).to.have.length(1000);
    expect(simulations[999].warnings.join()).to.match(/^lastStop, .* are left out/);
  });
});
