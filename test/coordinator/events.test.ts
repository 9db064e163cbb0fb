import { expect } from 'chai';
import { virtualCluster } from '../support/virtual-cluster.js';

const push = (time, pendulum = 0, more = {}) => ({ time, push: { pendulum, angularVelocity: 1 }, ...more });
const statuses = ({ events }) => events.map(({ id, status }) => `${id} ${status}`);

async function started(events = []) {
  const cluster = await virtualCluster({ maxTime: 10, pendulums: [{}, { pivotX: 200 }], events });
  await cluster.call('Start', { manual: true });
  return cluster;
}

describe('events', () => {
  it('are added all or none', async () => {
    const { call, refuses } = await started();
    await call('AdvanceTime', { seconds: 1 });
    await refuses(
      'AddEvents',
      { events: [push(2), push(0.5)] },
      'INVALID_ARGUMENT',
      /events\[1\]\.time is 0.5, which is in the past/,
    );
    await refuses(
      'AddEvents',
      { events: [push(2), { time: 3 }] },
      'INVALID_ARGUMENT',
      /events\[1\] has no action; it must have exactly one of push/,
    );
    const { ids, state, warnings } = await call('AddEvents', { events: [push(3), push(2, 7), push(11)] });
    expect([ids, state.pendingEventCount, state.nextEvent.id]).to.deep.equal([[1, 2, 3], 3, 2]);
    expect(warnings).to.deep.equal([
      'events[1] will fail at 2 s: pendulum 7 does not exist then',
      'events[2] is at 11 s, after maxTime 10 s, so it will never run',
    ]);
    expect((await call('Validate')).warnings[0]).to.equal('event 2 will fail at 2 s: pendulum 7 does not exist then');
  });

  it('act at once without a time, started or not', async () => {
    const { call } = await virtualCluster({ pendulums: [{}] });
    for (const velocity of [1, 2]) {
      const { state, events } = await call('AddEvents', { events: [push(undefined)] });
      expect([state.pendulums[0].angularVelocity, events[0].status]).to.deep.equal([velocity, 'executed']);
      await call('Start', { manual: true, requestId: 'once' });
    }
  });

  it('end up executed, failed, skipped or cancelled, and are pending again after Reset', async () => {
    const { call, refuses } = await started([push(1), push(1.5, 7), push(2), push(3), push(4), push(5)]);
    expect((await call('CancelEvent', { id: 3 })).event.status).to.equal('cancelled');
    const moved = await call('SetTime', { time: 2.5 });
    expect([statuses(moved), moved.eventsExecuted, moved.events[1].reason]).to.deep.equal([
      ['1 executed', '2 failed'],
      1,
      'there is no pendulum 7',
    ]);
    expect(statuses(await call('SetTime', { time: 4, skipEvents: true }))).to.deep.equal(['4 skipped', '5 skipped']);
    expect(statuses(await call('SetTime', { time: 5 }))).to.deep.equal(['6 executed']);
    await refuses('CancelEvent', { id: 1 }, 'FAILED_PRECONDITION', /event 1 is executed/);
    await refuses('CancelEvent', { id: 99 }, 'NOT_FOUND', /id is 99/);
    expect((await call('Reset')).state.pendingEventCount).to.equal(6);
  });

  it('are skipped to, all at one time together, with the next named', async () => {
    const { call } = await started([push(1.2345), push(1.2345, 1, { priority: 2 }), push(7)]);
    const moved = await call('SkipToNextEvent');
    expect([moved.state.time, statuses(moved), moved.state.nextEvent.event.time]).to.deep.equal([
      1.2345,
      ['2 executed', '1 executed'],
      7,
    ]);
  });

  it('pause the paced clock and end an advance, at their exact time', async () => {
    const { call, clock, state } = await virtualCluster({
      events: [
        { time: 0.505, pause: {} },
        { time: 0.7, pause: {} },
      ],
    });
    await call('Start');
    await clock.pass(3000);
    expect(await state()).to.include({ time: 0.505, phase: 'paused', pauseReason: 'event 1 paused it' });
    expect(await call('AdvanceTime', { seconds: 1 })).to.nested.include({ endedBy: 'pause', 'state.time': 0.7 });
  });

  it('add and remove pendulums and obstacles', async () => {
    const wall = {
      id: 'wall',
      vertices: [
        { x: 105, y: -9 },
        { x: 105, y: 40 },
      ],
    };
    const { call } = await started([
      { time: 1, addPendulum: { id: 5, pivotX: 100, angle: -0.5 } },
      { time: 1.01, addObstacle: wall },
      { time: 1.02, addObstacle: wall },
      { time: 1.6, removeObstacle: { obstacle: 'wall' } },
      { time: 3, removePendulum: { pendulum: 0 } },
    ]);
    const { state, collisions, events } = await call('SetTime', { time: 5 });
    expect(state.pendulums.map(({ id }) => id)).to.deep.equal([1, 5]);
    expect(collisions.map(({ pendulum, obstacle }) => [pendulum, obstacle])).to.deep.equal([[5, 'wall']]);
    expect(events[2].reason).to.equal('there is already an obstacle "wall"');
    expect(state.energy.kinetic + state.energy.potential)
      .to.be.closeTo(state.energy.eventWork, 1e-12)
      .and.be.above(0.5);
  });

  it('are listed by status, time, kind and pendulum, in pages', async () => {
    const { call } = await started([
      push(4),
      push(1, 1),
      { time: 2, set: { pendulum: 1, mass: 2 } },
      push(2, 0, { priority: 1 }),
    ]);
    await call('SetTime', { time: 1 });
    const ids = async (request) => (await call('ListEvents', request)).events.map(({ id }) => id);
    expect(await ids({})).to.deep.equal([2, 4, 3, 1]);
    expect(await ids({ status: 'pending', pendulum: 1 })).to.deep.equal([3]);
    expect(await ids({ kind: 'push', fromTime: 2, toTime: 3 })).to.deep.equal([4]);
    const { nextPageToken } = await call('ListEvents', { pageSize: 2 });
    expect(await ids({ pageToken: nextPageToken })).to.deep.equal([3, 1]);
  });
});

describe('a scenario', () => {
  it('is validated without a change, with all its problems', async () => {
    const { call, state } = await started();
    const before = await state();
    const { valid, errors } = await call('Validate', { scenario: { restitution: 2, pendulums: [{ mass: -1 }] } });
    expect([valid, errors.map((error) => error.split(';')[0])]).to.deep.equal([
      false,
      ['restitution is 2', 'pendulums[0].mass is -1'],
    ]);
    expect((await call('Validate', { scenario: { pendulums: [{}, { pivotX: 3 }] } })).warnings).to.deep.equal([
      'pendulums 0 and 1 overlap by 1 cm at 0 s',
    ]);
    expect(await state()).to.deep.equal(before);
  });

  it('is read back in pages that join up', async () => {
    const pendulums = Array.from({ length: 9_999 }, (_, index) => ({ pivotX: 10 * index }));
    const { call } = await virtualCluster({ pendulums, events: [push(1), push(2)] });
    const first = await call('GetScenario');
    const second = await call('GetScenario', { pageToken: first.nextPageToken });
    const shapeOf = ({ scenario }) => [scenario.pendulums.length, scenario.events.map(({ time }) => time)];
    expect([shapeOf(first), shapeOf(second), second.nextPageToken]).to.deep.equal([[9_999, [1]], [0, [2]], undefined]);
  });
});

describe('a live change that makes a stop-and-reset in a manual run', () => {
  it('is answered with the state after the return, which then stays', async () => {
    const { call, clock, state, on } = await virtualCluster({
      onCollision: 'stop-and-reset',
      pendulums: [{}, { pivotX: 4 }],
    });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 1 });
    const { state: answered } = await call('AddEvents', { events: [push(undefined)] });
    expect(answered.collisionCount).to.equal(1);
    expect(answered.pendulums.map(({ angularVelocity }) => angularVelocity)).to.deep.equal([0, 0]);
    await clock.pass(1_000);
    expect(on('pendulum/collision/restart')).to.have.length(1);
    expect((await state()).stateHash).to.equal(answered.stateHash);
  });
});
