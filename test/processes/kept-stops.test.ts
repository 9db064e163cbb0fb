import { expect } from 'chai';
import mqtt from 'mqtt';
import { startMosquitto } from '../support/mosquitto.js';
import { requireProgram } from '../support/programs.js';
import { startClusterWithClient } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

const [MASTER, BROKER] = ['pendulum-master', 'pendulum-broker'];
const RELEASE = 'pendulum/emergency/release';
const SCENARIO = { maxTime: 0, pendulums: [{ angle: 0.5 }] };

/** A cluster whose default simulation runs in real time, and what a button or a device can do to it. */
async function startRig(overrides) {
  const cluster = await startClusterWithClient({ PENDULUM_INSTANCES: '1', ...overrides });
  const call = (method, request = {}) => cluster.master.call(method, request);
  const withClient = async (task) => {
    const client = await waitFor(() => mqtt.connectAsync(cluster.mqttUrl, { reconnectPeriod: 0 }, false), 'the broker');
    return task(client.on('error', () => undefined)).finally(() => client.end(true));
  };
  const stateWhen = (condition, simulation?) =>
    waitFor(async () => [(await call('GetState', { simulation })).state].find(condition), `a state with ${condition}`);
  const retainedOn = (topic) =>
    withClient(async (client) => {
      let payload;
      client.on('message', (_, bytes, { retain }) => retain && (payload = String(bytes)));
      await client.subscribeAsync(topic, { qos: 1 });
      // A round trip, behind the retained message.
      await client.unsubscribeAsync(topic);
      return payload;
    });
  await call('LoadScenario', { scenario: SCENARIO });
  await call('Start');
  return {
    cluster,
    call,
    withClient,
    stateWhen,
    retainedOn,
    untilAvailability: (word) => waitFor(async () => (await retainedOn('pendulum/availability')) === word, word),
    /** Resolves at the last PUBACK. A stop's id stands for its release. */
    press: (...types) =>
      withClient(async (client) => {
        for (const type of types) {
          if (/^\d/.test(type)) await client.publishAsync(RELEASE, JSON.stringify({ stopId: type }), { qos: 1 });
          else await client.publishAsync(`pendulum/collision/${type}`, '{}', { qos: 1 });
        }
      }),
    async signal(appName, signal) {
      const pid = await waitFor(() => cluster.pidOf(appName), `the pid of ${appName}`);
      process.kill(pid, signal);
      return pid;
    },
  };
}

const isHeld = ({ phase, waitingFor }) => phase === 'stopped' && waitingFor.includes('emergency release');

function itKeepsStops(getRig) {
  afterEach(async () => {
    const { press, stateWhen } = getRig();
    const { emergency, lastStop } = await stateWhen(({ problems }) => problems.length === 0);
    if (emergency) await press(lastStop.stopId, 'restart');
    await stateWhen(({ phase, problems }) => phase === 'running' && problems.length === 0);
  });

  it('holds one sent after the master was killed, whose availability is offline meanwhile', async () => {
    const { press, stateWhen, untilAvailability, cluster } = getRig();
    await untilAvailability('online');
    // So that no successor comes until the stop has been sent.

    const pid = await cluster.pidOf(MASTER);
    process.kill(cluster.pm2Pid(), 'SIGSTOP');
    try {
      process.kill(pid, 'SIGKILL');
      await untilAvailability('offline');
      await press('stop');
    } finally {
      process.kill(cluster.pm2Pid(), 'SIGCONT');
    }
    await stateWhen(isHeld);
    await untilAvailability('online');
  });

  it('holds one sent while PM2 has the master stopped, before any time has passed', async () => {
    const { cluster, call, press, stateWhen, untilAvailability } = getRig();
    await call('CreateSimulation', { simulation: 'witness', scenario: SCENARIO });
    await cluster.pm2('stop', MASTER);
    await untilAvailability('offline');
    await press('stop');
    await cluster.pm2('restart', MASTER);
    const { time } = await stateWhen(isHeld);
    const recovery = cluster
      .logOf(MASTER)
      .findLast((line) => /^recovered/.test(line.message) && line.simulation === 'default');
    expect(recovery.message).to.equal(`recovered at ${time} s`);
    expect((await call('GetState', { simulation: 'witness' })).state.phase).to.equal('idle');
    await call('DeleteSimulation', { simulation: 'witness' });
  });

  it('obeys no old release and no restart that has waited, but a release that names it', async () => {
    const { call, signal, press, stateWhen } = getRig();
    const whileDying = async (...types) => {
      const { timeline } = (await call('GetState')).state;
      const pid = await signal(MASTER, 'SIGSTOP');
      await press(...types).finally(() => process.kill(pid, 'SIGKILL'));
      return stateWhen((state) => state.timeline > timeline && state.problems.length === 0);
    };
    await press('stop');
    const held = await stateWhen(isHeld);
    // More than Mosquitto hands over in one go.
    await whileDying('stop', ...Array(15).fill([held.lastStop.stopId, 'restart']).flat());
    const { lastStop } = await stateWhen(isHeld);
    expect(lastStop.stopId).to.not.equal(held.lastStop.stopId);
    expect(await whileDying(lastStop.stopId, 'restart')).to.include({ time: held.time, emergency: 'released' });
  });
}

describe('an emergency stop that the broker acknowledged', () => {
  describe('with the embedded broker', () => {
    let rig;
    before(async () => (rig = await startRig({})));
    after(() => rig?.cluster.stop());
    itKeepsStops(() => rig);

    it('holds one sent to a master that has been frozen for so long that the broker has dropped it', async () => {
      const pid = await rig.signal(MASTER, 'SIGSTOP');
      try {
        await rig.untilAvailability('offline');
        await rig.press('stop');
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      await rig.stateWhen(isHeld);
    });

    it('holds one sent to a restarted broker before the master has found it, though that broker is killed too', async () => {
      const pid = await rig.signal(MASTER, 'SIGSTOP');
      const replaceBroker = async () => {
        const brokerPid = await rig.signal(BROKER, 'SIGKILL');
        await waitFor(async () => ((await rig.cluster.pidOf(BROKER)) || brokerPid) !== brokerPid, 'another broker');
        await rig.untilAvailability('offline');
      };
      try {
        await replaceBroker();
        await rig.press('stop');
        await replaceBroker();
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      await rig.stateWhen(isHeld);
    });

    it('outlasts a simulation that is not durable and its master, and leaves no status after the restart', async () => {
      const [simulation, prefix] = ['fleeting', 'pendulum/sim/fleeting'];
      await rig.call('CreateSimulation', { simulation, scenario: SCENARIO, durable: false });
      await rig.withClient(async (device) => {
        const restarts = [];
        device.on('message', (_, payload) => restarts.push(JSON.parse(payload).stopId));
        await device.subscribeAsync(`${prefix}/collision/restart`, { qos: 1 });
        await device.publishAsync(`${prefix}/collision/stop`, 'STOP', { qos: 2 });
        await rig.stateWhen(isHeld, simulation);
        const { timeline } = await rig.stateWhen(() => true);
        await rig.signal(MASTER, 'SIGKILL');
        await rig.stateWhen((state) => state.timeline > timeline && state.problems.length === 0);
        const [{ stopId, ...hold }] = (await rig.call('ListSimulations')).holds;
        expect(hold).to.include({ simulation, emergency: 'held', isGone: true });
        await rig.call('Release', { simulation, stopId });
        await waitFor(async () => (await rig.retainedOn(`${prefix}/status`)).includes('released'), 'the release');
        expect(restarts).to.deep.equal([]);
        await rig.call('Start', { simulation });
        expect(await waitFor(() => restarts[0], 'the restart')).to.equal(stopId);
      });
      await waitFor(async () => (await rig.retainedOn(`${prefix}/status`)) === undefined, 'a cleared status');
    });
  });

  describe('with Mosquitto', () => {
    let mosquitto, rig;
    before(async function () {
      requireProgram(this, 'mosquitto');
      mosquitto = await startMosquitto();
      rig = await startRig({ PENDULUM_MQTT_URL: mosquitto.url });
    });
    after(async () => {
      await rig?.cluster.stop();
      await mosquitto?.stop();
    });
    itKeepsStops(() => rig);
  });
});
