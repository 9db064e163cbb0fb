import { expect } from 'chai';
import { service as health } from 'grpc-health-check';
import mqtt from 'mqtt';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { expectSuccess, waitUntilHealthy } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { startMosquitto } from '../support/mosquitto.js';
import { freePorts } from '../support/ports.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { runInProcess } from '../support/reference.js';
import { startClusterWithClient } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

/** They collide once. */
const PAIR = { maxTime: 0.6, pauseSeconds: 0, pendulums: [{ pivotX: 0, angle: -0.2 }, { pivotX: 5 }] };
/** The door never acks by itself, so a test can hold the interlock for as long as it needs. */
const WITH_DOOR = { ...PAIR, participants: ['door'] };

/** A test has to see the pause and act in it, even if this process stalls. */
const LONG_PAUSE_SECONDS = 6;

const stateOf = async ({ master }) => (await master.call('GetState', {})).state;

function waitForState(cluster, condition, what) {
  const look = async () => {
    const state = await stateOf(cluster);
    return condition(state) && state;
  };
  return waitFor(look, what);
}

async function start({ master }, scenario) {
  await master.call('LoadScenario', { scenario });
  await master.call('Start', { timeScale: 4 });
}

async function startIntoPause(cluster) {
  await start(cluster, { ...PAIR, pauseSeconds: LONG_PAUSE_SECONDS });
  // Not by pauseRemainingSeconds, which is above 0 already while the acks are awaited.
  return waitForState(cluster, ({ phase }) => phase === 'stopped', 'the pause');
}

async function expectUndisturbedFinish(cluster) {
  const state = await waitForState(cluster, ({ isFinished }) => isFinished, 'the finish');
  expect(state).to.include({ stateHash: (await runInProcess(PAIR)).stateHash, collisionCount: 1 });
  return state;
}

function healthOf({ masterAddress }, service) {
  const { path, requestSerialize, responseDeserialize } = health.Check;
  const client = openChannel(masterAddress);
  return new Promise((resolve) => {
    client.makeUnaryRequest(path, requestSerialize, responseDeserialize, { service }, (error, response) => {
      client.close();
      resolve(error?.message ?? response.status);
    });
  });
}

describe('recovery on a real cluster', function () {
  describe('with the embedded broker', () => {
    let cluster;
    before(async () => (cluster = await startClusterWithClient({ PENDULUM_INSTANCES: '2' })));
    after(() => cluster?.stop());
    beforeEach(() => waitUntilHealthy(cluster));

    it('carries on by itself after kill -9 of the master in mid-pause', async () => {
      const pid = await cluster.pidOf('pendulum-master');
      const { timeline } = await startIntoPause(cluster);
      process.kill(pid, 'SIGKILL');
      const finish = await expectUndisturbedFinish(cluster);
      expect(finish).to.include({ mode: 'real-time', timeScale: 4 });
      expect(finish.timeline).to.be.above(timeline);
    });

    it('carries on by itself after down and up in mid-pause', async () => {
      const { timeline } = await startIntoPause(cluster);
      expectSuccess(await cluster.pendulum('down'));
      expectSuccess(await cluster.pendulum('up'));
      expect((await expectUndisturbedFinish(cluster)).timeline).to.be.above(timeline);
    });

    it('names a frozen instance, and moves its pendulums away and back', async () => {
      const shares = async () =>
        (await cluster.master.call('ListInstances', {})).instances.map(({ pendulumCount }) => pendulumCount).join();
      const pid = await cluster.pidOf('pendulum-1');
      const earlierLineCount = cluster.logOf('pendulum-master').length;
      process.kill(pid, 'SIGSTOP');
      try {
        await start(cluster, PAIR);
        const { problems } = await waitForState(cluster, (state) => state.problems.length > 0, 'a problem');
        expect(problems.join()).to.match(/^instance 1 at /);
        expect(await healthOf(cluster, 'instance-1')).to.equal('NOT_SERVING');
        expect(await healthOf(cluster, 'instance-0')).to.equal('SERVING');
        expect(expectSuccess(await cluster.pendulum('state'))).to.match(/^Problem: instance 1 at /m);
        await expectUndisturbedFinish(cluster);
        expect(await shares()).to.equal('2,0');
        const lines = cluster.logOf('pendulum-master').slice(earlierLineCount);
        expect(lines.map(({ message }) => message)).to.include('instance 1 is away: it does not answer');
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      await waitForState(cluster, ({ problems }) => problems.length === 0, 'its return');
      expect(await shares()).to.equal('1,1');
      expect(await healthOf(cluster, 'instance-1')).to.equal('SERVING');
      await start(cluster, PAIR);
      const { lastStop } = await expectUndisturbedFinish(cluster);
      expect(lastStop.acks.map(({ instanceId }) => instanceId)).to.have.members([0, 1]);
    });

    it('refuses a second master on the same store', async () => {
      const { code, stdout } = await runProgram(process.execPath, ['dist/cluster/daemons/master/main.js'], {
        cwd: projectRoot,
        env: { ...cluster.env, PENDULUM_PORT: String(await freePorts()) },
        timeout: 60_000,
      });
      expect(stdout).to.match(/another master is using the store .*pendulum\.db/);
      expect(code).to.equal(78);
      await start(cluster, PAIR);
      await expectUndisturbedFinish(cluster);
    });
  });

  describe('with Mosquitto', () => {
    const clusters = {};
    let mosquitto;

    async function publish(topic, message, retain = false) {
      const device = await mqtt.connectAsync(mosquitto.url);
      await device.publishAsync(topic, JSON.stringify(message), { qos: 1, retain });
      await device.endAsync();
    }

    const waitForDoor = (cluster, phase) =>
      waitForState(
        cluster,
        (state) => state.phase === phase && state.waitingFor.join() === 'participant door',
        `the door alone to be awaited while ${phase}`,
      );

    async function letThrough(name) {
      for (const [phase, status] of Object.entries({ stopping: 'stopped', restarting: 'restarted' })) {
        await waitForDoor(clusters[name], phase);
        await publish(`${name}/ack/${status}`, { participant: 'door', status });
      }
      await expectUndisturbedFinish(clusters[name]);
    }

    before(async function () {
      requireProgram(this, 'mosquitto');
      mosquitto = await startMosquitto();
      // If an instance obeyed it, every real stop would rank lower and go unanswered.
      await publish('left/collision/restart', { type: 'restart', stopId: '9999999999999-1' }, true);
      for (const name of ['left', 'right']) {
        const settings = { PENDULUM_NAME: name, PENDULUM_INSTANCES: '1', PENDULUM_MQTT_URL: mosquitto.url };
        clusters[name] = await startClusterWithClient(settings);
      }
    });

    after(async () => {
      await Promise.all(Object.values(clusters).map((cluster) => cluster.stop()));
      await mosquitto?.stop();
    });

    it('ignores a retained restart that sits on the broker', async () => {
      await start(clusters.left, PAIR);
      const { lastStop } = await expectUndisturbedFinish(clusters.left);
      expect(lastStop.acks[0]).to.have.keys('instanceId', 'stoppedMs', 'restartedMs');
    });

    it('keeps two clusters on one broker apart', async () => {
      const { left, right } = clusters;
      await Promise.all([start(left, WITH_DOOR), start(right, WITH_DOOR)]);
      const { time, lastStop } = await waitForDoor(right, 'stopping');
      await letThrough('left');
      expect(await stateOf(right)).to.deep.include({ phase: 'stopping', time, lastStop });
      await letThrough('right');
    });

    it('holds a collision while the broker is down through its pause', async () => {
      const { right } = clusters;
      const { time } = await startIntoPause(right);
      await mosquitto.stop();
      const isOverdue = ({ pauseRemainingSeconds, waitingFor }) =>
        pauseRemainingSeconds === 0 && waitingFor.includes('broker');
      const held = await waitForState(right, isOverdue, 'the end of the pause');
      expect(held).to.include({ time, collisionDetected: true });
      expect(held.problems).to.include('the MQTT broker is not connected');
      mosquitto = await startMosquitto(mosquitto.port);
      await expectUndisturbedFinish(right);
    });
  });
});
