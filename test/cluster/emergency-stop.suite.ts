import { expect } from 'chai';
import mqtt from 'mqtt';
import { sharedCluster } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

const SIMULATION = 'emergency';
const PREFIX = `pendulum/sim/${SIMULATION}`;

describe('the emergency stop on a real broker', () => {
  let cluster, button;
  const call = (method, request = {}) => cluster.master.call(method, { simulation: SIMULATION, ...request });
  const stateWhen = (condition) =>
    waitFor(async () => [(await call('GetState')).state].find(condition), `a state with ${condition}`);
  const press = (command) => button.publishAsync(`${PREFIX}/collision/${command}`, '{}', { qos: 1 });

  /** What the broker has kept, as a device that boots now gets it. */
  async function retainedMessages() {
    const device = await mqtt.connectAsync(cluster.mqttUrl);
    try {
      const messages = [];
      device.on('message', (topic, payload, { retain }) => {
        if (retain) messages.push({ topic, ...JSON.parse(payload.toString()) });
      });
      await device.subscribeAsync(`${PREFIX}/#`, { qos: 1 });
      // A round trip, behind the retained messages.
      await device.unsubscribeAsync(`${PREFIX}/#`);
      return messages;
    } finally {
      await device.endAsync(true);
    }
  }

  async function expectOnlyRetained(phase, stopId) {
    const messages = await waitFor(async () => {
      const retained = await retainedMessages();
      return retained.some((message) => message.phase === phase && message.stopId === stopId) && retained;
    }, `the retained status "${phase}" of ${stopId}`);
    expect(messages.map(({ topic }) => topic)).to.deep.equal([`${PREFIX}/status`]);
  }

  async function stopAndHold() {
    await press('stop');
    return stateWhen(({ phase }) => phase === 'stopped');
  }

  beforeEach(async () => {
    cluster = await sharedCluster();
    button = await mqtt.connectAsync(cluster.mqttUrl);
    await call('CreateSimulation', { scenario: { maxTime: 0, pendulums: [{ angle: 0.5 }, { pivotX: 200 }] } });
    await call('Start');
  });

  afterEach(async () => {
    await button?.endAsync(true);
    await call('DeleteSimulation');
  });

  it('holds time, even through Resume, until a release and a restart, and keeps the status retained', async () => {
    const held = await stopAndHold();
    const { stopId, reason, acks } = held.lastStop;
    expect(reason).to.equal('emergency');
    expect(held).to.deep.include({ waitingFor: ['emergency release'], collisionDetected: false });
    expect(acks.filter(({ stoppedMs }) => stoppedMs >= 0).map(({ instanceId }) => instanceId)).to.deep.equal([0, 1]);

    await call('Resume');
    await expectOnlyRetained('stopped', stopId);
    expect((await call('GetState')).state).to.include({ phase: 'stopped', time: held.time });

    await button.publishAsync(`${PREFIX}/emergency/release`, JSON.stringify({ stopId }), { qos: 1 });
    await press('restart');
    await stateWhen(({ phase, time }) => phase === 'running' && time > held.time);
    await expectOnlyRetained('running', stopId);
    expect((await call('ListStops')).stops.map((stop) => stop.stopId)).to.deep.equal([stopId]);
  });

  it('is raised, shown and released on the command line, and outlasts what else is done there', async () => {
    const run = (...words) => cluster.pendulum(...words, '--simulation', SIMULATION);
    await run('emergency-stop', '--source', 'bench 2');
    const { stopId } = (await stateWhen(({ phase }) => phase === 'stopped')).lastStop;
    const notice = `emergency stop ${stopId} from "bench 2" holds until it is released: \`pendulum release ${stopId} --simulation`;
    for (const command of ['stop', 'reset', 'start']) expect((await run(command)).stdout).to.include(notice);
    expect((await cluster.pendulum('status')).stdout).to.include(notice);
    expect((await run('release')).stderr)
      .to.include('a release must name its stop')
      .and.include(notice);
    expect((await run('release', stopId)).stdout).to.include('nothing moves until a start');
    await expectOnlyRetained('stopped', stopId);
    await run('start');
    await expectOnlyRetained('running', stopId);
  });
});
