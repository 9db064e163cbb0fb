import { expect } from 'chai';
import mqtt from 'mqtt';
import { startMosquitto } from '../support/mosquitto.js';
import { requireProgram } from '../support/programs.js';
import { runInProcess } from '../support/reference.js';
import { sharedCluster, startClusterWithClient } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

const TOPICS = ['collision/stop', 'ack/stopped', 'collision/restart', 'ack/restarted'].map((end) => `pendulum/${end}`);

/** Pendulums 0 and 1 collide once; any others swing far away. */
function scenarioOf(count) {
  const bystanders = Array.from({ length: count - 2 }, (_, index) => ({ pivotX: 100 * (index + 1), angle: 0.2 }));
  const pendulums = [{ pivotX: 0, angle: -0.1 * count }, { pivotX: 5 }, ...bystanders];
  return { maxTime: 0.6, pauseSeconds: 0.5, pendulums };
}

/** Runs in real time, and resolves to what a device on the broker and a watcher of the state saw. */
async function observe({ master, mqttUrl }, scenario) {
  const device = await mqtt.connectAsync(mqttUrl);
  try {
    await master.call('LoadScenario', { scenario });
    // By topic and sender, in order of first arrival, since a command may be repeated.
    const messages = new Map();
    device.on('message', (topic, payload) => {
      const message = { topic, ...JSON.parse(payload.toString()) };
      const key = `${topic} ${message.instanceId}`;
      if (!messages.has(key)) messages.set(key, message);
    });
    await device.subscribeAsync(TOPICS, { qos: 1 });

    const states = [];
    for await (const { state } of master.watch('WatchState', { rate: 100 }, new AbortController().signal)) {
      if (states.push(state) === 1) await master.call('Start', { timeScale: 4 });
      if (state.isFinished) break;
    }
    await waitFor(() => messages.size >= 2 + 2 * scenario.pendulums.length, 'the last acks');
    return { messages: [...messages.values()], states };
  } finally {
    await device.endAsync(true);
  }
}

function itStopsAndRestarts(getCluster) {
  for (const count of [2, 5]) {
    it(`stops ${count} pendulums at the instant of contact, and restarts them`, async () => {
      const cluster = getCluster();
      const scenario = scenarioOf(count);
      const expected = await runInProcess(scenario);
      expect(expected.collisions).to.have.lengthOf(1);
      const [{ time, point }] = expected.collisions;

      const { messages, states } = await observe(cluster, scenario);

      const [stop, stopped, restart, restarted] = TOPICS.map((name) => messages.filter(({ topic }) => topic === name));
      expect(messages).to.deep.equal([...stop, ...stopped, ...restart, ...restarted]);
      expect(stop[0]).to.include({ type: 'stop', reason: 'collision', time });
      expect(restart[0]).to.include({ type: 'restart' });
      expect(stop[0].stopId).to.match(/^\d+-\d+$/);
      for (const message of messages) expect(message.stopId).to.equal(stop[0].stopId);
      for (const { timestamp } of [...stop, ...restart]) expect(timestamp).to.be.a('number');
      for (const [status, acks] of Object.entries({ stopped, restarted })) {
        expect(acks.map(({ instanceId }) => instanceId)).to.have.members([...scenario.pendulums.keys()]);
        for (const ack of acks) expect(ack.status).to.equal(status);
      }

      const held = states.filter(({ collisionDetected }) => collisionDetected);
      expect(held.some(({ pauseRemainingSeconds }) => pauseRemainingSeconds > 0)).to.equal(true);
      for (const state of held) {
        const [a, b] = state.pendulums;
        expect(state.time).to.equal(time);
        expect(Math.hypot(a.x - b.x, a.y - b.y)).to.be.closeTo(4, 1e-8);
      }
      expect(states.at(-1)).to.include({ stateHash: expected.stateHash, collisionDetected: false });

      const logged = () => cluster.logOf('pendulum-master').findLast((line) => line.time === time && 'x' in line);
      expect(await waitFor(logged, 'the log')).to.deep.include({ pendulum: 0, otherPendulum: 1, ...point });
    });
  }
}

describe('the interlock on a real cluster', function () {
  describe('with the embedded broker', () => {
    let cluster;
    before(async () => (cluster = await sharedCluster()));
    itStopsAndRestarts(() => cluster);
  });

  describe('with Mosquitto', () => {
    let mosquitto, cluster;

    before(async function () {
      requireProgram(this, 'mosquitto');
      mosquitto = await startMosquitto();
      cluster = await startClusterWithClient({ PENDULUM_MQTT_URL: mosquitto.url });
    });

    after(async () => {
      await cluster?.stop();
      await mosquitto?.stop();
    });

    itStopsAndRestarts(() => cluster);
  });
});
