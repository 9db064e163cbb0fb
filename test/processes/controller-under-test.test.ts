import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { expect } from 'chai';
import { createController } from '../../examples/lqr/controller.js';
import { readScenarioFile, runScenario } from '../../src/library/index.js';
import { startClusterWithClient } from '../support/shared-cluster.js';
import { rowsOfCsv } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

const EXAMPLES = join(import.meta.dirname, '../../examples');
const LQR = join(EXAMPLES, 'lqr/scenario.yaml');

describe('pendulum run, with a controller or a device under test', () => {
  let cluster, directory, scenario, stateHash;
  const children = [];
  const relays = [];

  before(async () => {
    cluster = await startClusterWithClient({ PENDULUM_INSTANCES: '1' });
    directory = mkdtempSync(join(tmpdir(), 'under-test-'));
    scenario = await readScenarioFile(LQR);
    ({ stateHash } = await runScenario(scenario, { controller: createController() }));
  });
  // One that lingered would pass for the next test's controller.
  afterEach(() => Promise.all(children.splice(0).map(async (child) => child.kill() && once(child, 'exit'))));
  after(async () => {
    for (const relay of relays) relay.close();
    await cluster.stop();
    rmSync(directory, { recursive: true });
  });

  const launch = (file, ...args) =>
    children.push(spawn(process.execPath, [join(EXAMPLES, file), ...args], { stdio: 'ignore', env: cluster.env }));
  const launchers = {
    gRPC: (port = cluster.settings.port) => launch('lqr/over-grpc.js', '--server', `127.0.0.1:${port}`),
    MQTT: (port = cluster.settings.mqttPort) => launch('lqr/over-mqtt.js', '--broker', `mqtt://127.0.0.1:${port}`),
  };
  const run = (file, simulation, ...args) =>
    cluster.pendulum('run', file, '--server', cluster.masterAddress, '--simulation', simulation, ...args);
  const fileOf = (content) => {
    writeFileSync(join(directory, 'file.json'), JSON.stringify(content));
    return join(directory, 'file.json');
  };
  const stateOf = (simulation) =>
    cluster.master.call('GetState', { simulation }).then(
      ({ state }) => state,
      () => undefined,
    );

  /** Resolves to another port for the controller, where each thing that it sends waits for `beforeEachChunk`. */
  async function relayTo(port, beforeEachChunk) {
    async function* held(chunks) {
      for await (const chunk of chunks) {
        await beforeEachChunk();
        yield chunk;
      }
    }
    const relay = createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: '127.0.0.1', noDelay: true });
      const end = () => [near, far].forEach((socket) => socket.destroy());
      Promise.race([pipeline(near, held, far), pipeline(far, near)]).then(end, end);
    });
    relays.push(relay);
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    return relay.address().port;
  }

  it('gives a program on standard input and output the hash of one on gRPC', async () => {
    launchers.gRPC();
    const program = `"${process.execPath}" "${join(EXAMPLES, 'lqr/over-stdio.js')}"`;
    const results = await Promise.all([
      run(LQR, 'lqr', '--json'),
      cluster.pendulum('run', LQR, '--json', '--controller', program),
    ]);
    for (const { code, stdout, stderr } of results) {
      expect(code, stderr).to.equal(0);
      expect(JSON.parse(stdout).stateHash).to.equal(stateHash);
    }
  });

  for (const [way, launchController] of Object.entries(launchers)) {
    it(`passes the LQR over ${way}, with the library's hash, through a killed master`, async () => {
      const masterPid = await cluster.pidOf('pendulum-master');
      let isKilled = false;
      // The run waits for each answer, so it cannot end before the kill.
      const port = await relayTo(cluster.settings[way === 'MQTT' ? 'mqttPort' : 'port'], async () => {
        if (!isKilled && (await stateOf('lqr'))?.time > 0.2) isKilled ||= process.kill(masterPid, 'SIGKILL');
      });
      launchController(port);
      const { code, stdout, stderr } = await run(LQR, 'lqr', '--json');
      expect({ code, isKilled }, stderr).to.eql({ code: 0, isKilled: true });
      expect(stderr).to.include('7 expectations passed');
      expect(JSON.parse(stdout).stateHash).to.equal(stateHash);
    });

    it(`waits in real time for a controller that comes late over ${way}, and records what it did`, async () => {
      const csv = join(directory, 'run.csv');
      const file = fileOf({
        ...scenario,
        // The run fails if the master is late with most samples, so it is long and they are sparse.
        maxTime: 4,
        control: { rate: 2, mqtt: way === 'MQTT' },
        carts: [{ id: 'cart', mass: 1 }],
        expect: { missedDeadlines: 8 },
      });
      const running = run(file, 'lqr', '--json', '--csv', csv);
      await waitFor(() => stateOf('lqr'), 'the simulation');
      launchController();
      const { code, stdout, stderr } = await running;
      expect(code, stderr).to.equal(0);
      expect(stderr).to.include('Waiting for a controller');
      const { carts } = JSON.parse(stdout);
      expect(carts[0].command ?? carts[0].position).not.to.equal(0);
      expect(rowsOfCsv(readFileSync(csv, 'utf8')).at(-1).position).to.equal(String(carts[0].position));
    });
  }

  it('fails a controller that only listens, and one that never comes, and the report says so', async () => {
    const report = join(directory, 'report.xml');
    const file = fileOf({ maxTime: 0.2, control: { rate: 50 }, pendulums: [{}], expect: { missedDeadlines: 1000 } });
    await cluster.master.call('CreateSimulation', { simulation: 'mute' });
    const absent = await run(file, 'mute', '--junit', report, '--wait', '0.1');
    expect(absent.code).to.equal(1);
    expect(readFileSync(report, 'utf8')).to.match(/failures="1".*no controller came/s);
    const stream = await cluster.master.control({ simulation: 'mute' });
    const mute = await run(file, 'mute', '--junit', report, '--replace').finally(() => stream.close());
    expect(mute.code).to.equal(1);
    expect(readFileSync(report, 'utf8')).to.match(/tests="2" failures="1".*no controller answered/s);
  });

  it('passes the example device in the default simulation, which it replaces only if told to', async () => {
    launch('device/device.js', '--broker', cluster.mqttUrl);
    const withDoor = JSON.parse(readFileSync(join(EXAMPLES, 'device/scenario.json'), 'utf8'));
    const file = fileOf({
      ...withDoor,
      maxTime: 1,
      // The first ack also waits for the device to start.
      ackTimeoutSeconds: 60,
      expect: { slowestAcks: { participant: 'door', atMostMs: 60_000 } },
    });
    const first = await run(file, 'default');
    expect(first.code, first.stderr).to.equal(0);
    const second = await run(file, 'default');
    expect(second.code).to.equal(1);
    expect(second.stderr).to.include('--replace');
    expect((await stateOf('default')).time).to.equal(1);
  });
});
