import { expect } from 'chai';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

describe('outside participants', () => {
  it('are awaited, under either field and without a stopId, and their speed is recorded', async () => {
    const { call, clock, state, publish, on } = await virtualCluster({
      pendulums: PAIR,
      participants: ['door', 'arm'],
      pauseSeconds: 1,
    });
    await call('Start');
    await clock.until(() => on('pendulum/collision/stop').length > 0);
    await clock.pass(40);
    publish('pendulum/ack/stopped', { participant: 'door' });
    publish('pendulum/ack/stopped', { participant: 'arm', stopId: '1-1' });
    await clock.pass(200);
    expect((await state()).waitingFor).to.deep.equal(['participant arm']);
    publish('pendulum/ack/stopped', { instanceId: 'arm', status: 'stopped' });
    await clock.until(() => on('pendulum/collision/restart').length > 0);
    for (const participant of ['door', 'arm']) publish('pendulum/ack/restarted', { participant });
    await clock.pass(10);

    const [{ acks, reason }] = (await call('ListStops')).stops;
    const speeds = acks.map((ack) => [
      ack.instanceId ?? ack.participant,
      Math.round(ack.stoppedMs),
      Math.round(ack.restartedMs),
    ]);
    expect([reason, speeds]).to.deep.equal([
      'collision',
      [
        [0, 0, 0],
        [1, 0, 0],
        ['door', 40, 0],
        ['arm', 240, 0],
      ],
    ]);
    expect(
      on('pendulum/status')
        .map(({ phase }) => phase)
        .slice(-4),
    ).to.deep.equal(['stopping', 'stopped', 'restarting', 'running']);
  });

  it('pause the simulation by name when silent, until Resume goes on without them', async () => {
    const { call, clock, state, refuses } = await virtualCluster({
      pendulums: PAIR,
      participants: ['door'],
      ackTimeoutSeconds: 2,
    });
    await call('Start', { manual: true });
    const held = await call('AdvanceTime', { seconds: 1 });
    expect(clock.nowMs).to.be.closeTo(2000, 10);
    expect(held).to.nested.include({
      endedBy: 'pause',
      'state.pauseReason': 'participant door did not ack in time; Resume goes on, with or without the ack',
    });
    await refuses('StepOnce', {}, 'FAILED_PRECONDITION', /participant door/);
    await call('Resume');
    expect((await call('SetTime', { time: 1 })).state.time).to.equal(1);
    expect((await state()).lastStop.acks.at(-1)).to.deep.equal({ participant: 'door' });
  });

  it('leave a reason that is still true, and nothing awaited, when their acks come late', async () => {
    const { call, clock, state, publish } = await virtualCluster({
      pendulums: PAIR,
      participants: ['door'],
      ackTimeoutSeconds: 2,
    });
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 1 });
    for (const status of ['stopped', 'restarted']) {
      publish(`pendulum/ack/${status}`, { participant: 'door', status });
      await clock.pass(100);
    }
    const { phase, waitingFor, pauseReason } = await state();
    expect({ phase, waitingFor }).to.deep.equal({ phase: 'paused', waitingFor: [] });
    expect(pauseReason).to.include('door did not ack in time');
  });

  it('can be excused before any start', async () => {
    const { call, clock, state, publish } = await virtualCluster({
      pendulums: PAIR,
      participants: ['door'],
      ackTimeoutSeconds: 1,
    });
    await call('Release', { stopId: (await call('EmergencyStop')).hold.stopId });
    publish('pendulum/collision/restart', {});
    await clock.pass(2000);
    await call('Resume');
    await clock.pass(10);
    expect((await state()).phase).to.equal('idle');
  });
});
