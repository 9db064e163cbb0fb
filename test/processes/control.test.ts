// The loop through a real master, instance and broker.
import { expect } from 'chai';
import mqtt from 'mqtt';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { bareCluster } from '../store/bare-cluster.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { answerAll, hashInLibrary, RIG, statefulController, withoutRepeats } from '../support/control-loop.js';
import { startMosquitto } from '../support/mosquitto.js';
import { requireProgram } from '../support/programs.js';
import { rowsOfCsv } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

/** When it first hears each of these samples, the master is killed: before the answer is sent, and just after. */
const KILLS = new Map([
  [30, 'before'],
  [60, 'after'],
]);

for (const broker of ['the embedded broker', 'Mosquitto']) {
  describe(`the control loop of a real cluster, with ${broker}`, () => {
    let cluster, mosquitto, master, device, simulation, prefix;
    let simulationCount = 0;
    const call = (method, request = {}) => cluster.call(method, { simulation, ...request });
    const finished = () => waitFor(async () => (await cluster.state(simulation)).isFinished, 'the finish', 60_000);

    before(async function () {
      if (broker === 'Mosquitto') {
        requireProgram(this, 'mosquitto');
        mosquitto = await startMosquitto();
      }
      cluster = await bareCluster(mosquitto && { PENDULUM_MQTT_PORT: String(mosquitto.port) });
      master = await cluster.startMaster();
    });
    beforeEach(async () => {
      simulation = `rig-${++simulationCount}`;
      prefix = `pendulum/sim/${simulation}`;
      device = await mqtt.connectAsync(cluster.mqttUrl);
      device.stream.setNoDelay(true);
    });
    afterEach(() => device.endAsync(true));
    after(async () => {
      await cluster?.stop();
      await mosquitto?.stop();
    });

    const overMqtt = (controller) =>
      device
        .on('message', (_, text) => device.publish(`${prefix}/command`, JSON.stringify(controller(JSON.parse(text)))))
        .subscribeAsync(`${prefix}/sample`);

    /** Comes back for as long as the master is away, and resolves to what ends it. */
    async function overGrpc(controller) {
      const ending = new AbortController();
      const open = () => waitFor(() => cluster.client.control({ simulation }, ending.signal), 'a stream', 60_000);
      const serve = (stream) => answerAll(stream, controller).catch(async () => serve(await open()));
      const served = serve(await open());
      return () => (ending.abort(), served);
    }

    for (const way of broker === 'Mosquitto' ? ['MQTT'] : ['gRPC', 'MQTT']) {
      it(`gives the library's hash in lockstep over ${way}, through two killed masters`, async () => {
        await call('CreateSimulation', { scenario: { ...RIG, control: { ...RIG.control, mqtt: way === 'MQTT' } } });
        const [controller, kills, heard, restarts] = [statefulController(), new Map(KILLS), [], []];
        // The next kill may be due before this master is seen to be ready.
        const restart = () => cluster.untilReady((master = cluster.launchMaster()));
        const kill = () => restarts.push(master.end('SIGKILL').then(restart));
        const end = await (way === 'MQTT' ? overMqtt : overGrpc)((sample) => {
          const when = kills.get(sample.sample);
          kills.delete(sample.sample);
          heard.push(sample.sample);
          if (when === 'before') kill();
          if (when === 'after') setTimeout(kill, 1);
          return controller(sample);
        });
        await call('Start', { manual: true });
        const advance = () => call('AdvanceTime', { seconds: 1, requestId: 'all' });
        const { state } = await waitFor(advance, 'the advance', 60_000);
        await Promise.all(restarts);
        if (way === 'gRPC') await end();
        expect([restarts.length, state.stateHash]).to.deep.equal([2, hashInLibrary()]);
        expect(heard, 'time never goes back').to.deep.equal(heard.toSorted((p, q) => p - q));
      });

      it(`replays a run in real time over ${way} from its export, to the same bits`, async () => {
        await call('CreateSimulation', { scenario: { ...RIG, control: { rate: 200, mqtt: way === 'MQTT' } } });
        const end = await (way === 'MQTT' ? overMqtt : overGrpc)(statefulController());
        // It crawls until the first answer, or a stall of a second would leave it with none.
        await call('Start', { timeScale: 0.01 });
        await waitFor(async () => (await call('GetLoopStats')).responseDelay.count > 0, 'an answer');
        await call('SetTimeScale', { timeScale: 1 });
        await finished();
        if (way === 'gRPC') await end();
        const pieces = [];
        for await (const { data } of cluster.client.watch('ExportRun', { simulation }, new AbortController().signal))
          pieces.push(data);
        const text = Buffer.concat(pieces).toString();
        const { stateHash } = await cluster.state(simulation);
        expect(text).to.include('"answer"');
        expect(replayRunFile(text)).to.include({ stateHash }).and.not.have.property('mismatch');
        const printed = expectSuccess(await cluster.pendulum('loop-stats', '--simulation', simulation));
        expect(printed).to.match(/200 Hz, in real time.*\nSamples: 200\. /);
      });
    }

    if (broker !== 'Mosquitto')
      it('drives a motor and a hoist by bare topics, the stream and the command line', async () => {
        const motor = { resistance: 2, torqueConstant: 0.1 };
        const scenario = {
          control: { rate: 10, lockstep: true, mqtt: true },
          parameters: { gain: 0 },
          carts: [{ id: 'arm', armLength: 10, inertia: 1e9, motor, actuator: { limit: 6 } }],
          pendulums: [{ length: 100, hoistAcceleration: 0 }],
          forces: [{ pendulum: 0, torque: 'gain' }],
        };
        await call('CreateSimulation', { scenario });
        const currents = [];
        device.on('message', (_, text) => currents.push(Number(text)));
        await device.subscribeAsync(`${prefix}/cart/arm/current`);
        await call('Start');
        await waitFor(() => currents.length > 0, 'the first sample');
        await device.publishAsync(`${prefix}/cart/arm/voltage/set`, '12');
        await waitFor(() => currents.at(-1) > 0, 'the next');
        expect(currents.at(-1)).to.be.closeTo(3, 1e-9);

        const ending = new AbortController();
        const stream = await cluster.client.control({ simulation }, ending.signal);
        for await (const { sample, pendulums, carts } of withoutRepeats(stream)) {
          if (sample === 1) stream.send({ sample, torques: [{ pendulum: 0, hoistSpeed: -50 }] });
          if (sample < 2) continue;
          expect(pendulums[0].length).to.be.closeTo(95, 1e-9);
          expect(carts[0]).to.include.keys('angle', 'angularVelocity', 'current');
          break;
        }
        ending.abort();

        const run = async (line) =>
          expectSuccess(await cluster.pendulum(...line.split(' '), '--simulation', simulation));
        await run('set-parameter gain 0.5');
        expect(await run('step --voltage arm=-2V --hoist-speed 0=1m/s')).to.match(
          / 105\.000000 [^]*Arms[^]* -1\.000000/,
        );
        const rows = rowsOfCsv(await run('trajectory --rate 10 --from-time 0.2'));
        expect(rows.at(-2)).to.include({ time: '0.3', hoistSpeed: '100', current: '' });
        expect(Number(rows.at(-1).angle)).to.be.within(0, 1e-9);
        expect((await cluster.state(simulation)).parameters).to.eql({ gain: 0.5 });
      });

    it('retains nothing, and ignores a retained command', async () => {
      await call('CreateSimulation', { scenario: RIG });
      await master.end('SIGTERM');
      await device.publishAsync(`${prefix}/pendulum/0/torque/set`, '1', { qos: 1, retain: true });
      const messages = [];
      device.on('message', (topic, text, { retain }) => messages.push({ topic, text: String(text), retain }));
      await device.subscribeAsync(`${prefix}/errors`);
      master = await cluster.startMaster();
      await waitFor(() => messages.length > 0, 'the refusal');
      expect(JSON.parse(messages[0].text).reason).to.equal('it is a retained copy of an old message');
      await device.subscribeAsync(`${prefix}/sample`);
      await call('Start');
      await waitFor(() => messages.filter(({ topic }) => topic.endsWith('/sample')).length > 1, 'a repeat');
      await device.subscribeAsync([`${prefix}/sample`, `${prefix}/pendulum/+/angle`, `${prefix}/errors`]);
      await device.unsubscribeAsync('none');
      expect(messages.filter(({ retain }) => retain)).to.deep.equal([]);
      expect(await cluster.state(simulation)).to.include({ sample: 0 });
    });

    it('relays a stop amid a flood of samples and commands, past a subscriber that does not read', async () => {
      const pendulums = Array.from({ length: 100 }, (_, id) => ({ pivotX: 200 * id, angle: 0.1 }));
      await call('CreateSimulation', { scenario: { maxTime: 0, control: { rate: 10_000, mqtt: true }, pendulums } });
      const [deaf, flooder] = await Promise.all([0, 1].map(() => mqtt.connectAsync(cluster.mqttUrl)));
      try {
        await deaf.subscribeAsync(`${prefix}/sample`);
        deaf.stream.unpipe().pause();
        const topics = [];
        device.on('message', (topic) => topics.push(topic));
        await device.subscribeAsync([`${prefix}/pendulum/0/angle`, `${prefix}/status`]);
        await call('Start');
        await waitFor(() => topics.length > 300, 'many samples', 60_000);
        for (let count = 0; count < 5_000; count++) flooder.publish(`${prefix}/pendulum/0/torque/set`, '0.1');
        await device.publishAsync(`${prefix}/collision/stop`, '{}', { qos: 1 });
        await waitFor(async () => (await cluster.state(simulation)).phase === 'stopped', 'the stop and its acks');
        expect((await call('GetLoopStats')).lateSamples).to.be.above(0);
      } finally {
        for (const client of [deaf, flooder]) client.end(true);
        await call('DeleteSimulation');
      }
    });
  });
}
