import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'chai';
import { bareCluster } from '../store/bare-cluster.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { installPythonPackage } from '../support/python-package.js';
import { referenceCase } from '../support/reference.js';
import { startSecureCluster } from '../support/secure-cluster.js';
import { sharedCluster } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

const DEBIAN_GOPATH = '/usr/share/gocode';
const GO_LIBRARIES = {
  'google.golang.org/grpc': 'golang-google-grpc-dev',
  'github.com/golang/protobuf/proto/registry.go': 'golang-github-golang-protobuf-1-5-dev',
};

function skipWithout(mochaContext, what) {
  console.log(`      skipped, because ${what} is not installed:`);
  mochaContext.skip();
}

describe('the example programs on a real cluster', function () {
  // Go's first build compiles grpc.
  this.timeout(600_000);

  let cluster, scratch;
  const cleanups = [];

  // Code is generated in a copy, so the checkout stays clean.
  before(async () => {
    scratch = mkdtempSync(join(tmpdir(), 'pendulum-examples-'));
    for (const folder of ['proto', 'examples/go'])
      cpSync(join(projectRoot, folder), join(scratch, folder), { recursive: true });
    cluster = await sharedCluster();
  });

  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  });

  after(() => rmSync(scratch, { recursive: true, force: true }));

  /** Returns a function that makes calls on it. */
  async function createSimulation(simulation, scenario) {
    const call = (method, request = {}) => cluster.master.call(method, { simulation, ...request });
    await call('CreateSimulation', { scenario });
    cleanups.push(() => call('DeleteSimulation'));
    return call;
  }

  /** Runs until the test ends. The list that it returns fills with the lines printed. */
  function launch(path, args, env?) {
    const child = spawn(path, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    const closed = once(child, 'close');
    cleanups.push(() => (child.kill(), closed));
    const lines = [];
    createInterface(child.stdout).on('line', (line) => lines.push(line));
    return lines;
  }

  /** A cluster with TLS until the test ends, and the tokens of its simulation "class". */
  async function secured(mochaContext, scenario?) {
    const secure = await startSecureCluster(mochaContext);
    cleanups.push(() => secure.stop());
    const call = (method, request = {}) => secure.master.call(method, { simulation: 'class', ...request });
    return { ...secure, call, ...(await secure.tokensFor('class', { scenario })) };
  }

  describe('Python', () => {
    let python, path, installed;

    before(async function () {
      path = requireProgram(this, 'python3');
      const listMissing = `import importlib.util as u; print(*(m for m in ("grpc", "grpc_tools", "gymnasium") if not u.find_spec(m)))`;
      const missing = expectSuccess(await runProgram(path, ['-c', listMissing])).trim();
      if (missing) skipWithout(this, `Python's ${missing.replaceAll(' ', ', ')}`);

      const version = expectSuccess(await runProgram(path, ['-c', 'import gymnasium; print(gymnasium.__version__)']));
      if (/^(0\.|1\.0\.)/.test(version)) skipWithout(this, 'gymnasium 1.1 or later');

      installed = { PYTHONPATH: await installPythonPackage(path, scratch), PYTHONDONTWRITEBYTECODE: '1' };
      const options = { env: { ...process.env, ...installed } };
      // check_env reports lesser faults as warnings.
      const flags = ['-W', 'error::UserWarning'];
      python = async (...args) => {
        const result = await runProgram(path, [...flags, '-m', ...args, '--server', cluster.masterAddress], options);
        const lines = expectSuccess(result).trim().split('\n');
        const { simulations } = await cluster.master.call('ListSimulations', {});
        expect(simulations.filter(({ simulation }) => simulation.startsWith('python-'))).to.deep.equal([]);
        return lines;
      };
    });

    it('swings the pendulum up with a fifth of m·g·l, balances it, and deletes its simulation', async () => {
      const [, ...rows] = await python('swing_up');
      const ticks = rows.map((row) => row.split(',').map(Number));
      expect(ticks).to.have.lengthOf(600);
      expect(ticks[0][1], 'the first angle').to.be.closeTo(0, 1e-3);
      expect(Math.max(...ticks.map(([, , , torqueNm]) => Math.abs(torqueNm)))).to.equal(1);
      for (const [timeSeconds, angleRad, velocityRadPerSecond] of ticks.slice(-120)) {
        expect(Math.cos(angleRad), `cos θ at ${timeSeconds} s`).to.be.closeTo(-1, 1e-8);
        expect(velocityRadPerSecond, `θ′ at ${timeSeconds} s`).to.be.closeTo(0, 1e-3);
      }
    });

    it('swings up over TLS, in the simulation of its controlling token', async function () {
      const { settings, clientEnv, control, call } = await secured(this);
      const args = ['swing_up.py', '--server', settings.masterAddress, '--simulation', 'class'];
      // From its folder, as with no installing.
      const options = { cwd: join(scratch, 'examples/python'), env: clientEnv(control) };
      expectSuccess(await runProgram(path, args, options));
      expect(Math.cos((await call('GetState')).state.pendulums[0].angle)).to.be.closeTo(-1, 1e-8);
    });

    it('has a Gymnasium environment that passes check_env, and repeats an episode from its seed', async () => {
      const [one, other, oneAgain] = (await python('pendulum_env', '1', '2', '1')).map((line) => JSON.parse(line));
      expect(oneAgain).to.deep.equal(one);
      expect(other.first).not.to.deep.equal(one.first);
      for (const episode of [one, other]) {
        expect(episode.time_s).to.equal(10);
        [-1, 0, 0].forEach((upright, index) => expect(episode.last[index]).to.be.closeTo(upright, 1e-3));
      }
    });

    it("keeps Gymnasium's contract and equations, alone and as a vector", async () => {
      const env = { ...process.env, ...installed, MASTER_ADDRESS: cluster.masterAddress };
      const args = ['-W', 'error::UserWarning', '-m', 'unittest', 'discover', '-p', 'test_*environment*.py'];
      const result = await runProgram(path, args, { env, cwd: join(projectRoot, 'test/python') });
      expect(result.code, result.stderr).to.equal(0);
    });

    it('is whole again after reset(), once its master has been killed', async () => {
      const bare = await bareCluster();
      cleanups.push(() => bare.stop());
      const master = await bare.startMaster();
      const args = [join(projectRoot, 'test/python/outlive_master.py'), bare.masterAddress];
      const child = spawn(path, args, { env: { ...process.env, ...installed }, stdio: ['pipe', 'pipe', 'inherit'] });
      const [closed, lines] = [once(child, 'close'), []];
      cleanups.push(() => child.kill());
      createInterface(child.stdout).on('line', (line) => lines.push(line));
      await waitFor(() => lines.length === 1, 'the first step', 60_000);
      await master.end('SIGKILL');
      child.stdin.end('\n');
      await waitFor(() => lines.length === 3, 'the failed steps');
      await bare.startMaster();
      expect((await closed)[0]).to.equal(0);
      expect(lines).to.deep.equal([lines[0], 'UNAVAILABLE', 'UNAVAILABLE', lines[0]]);
    });
  });

  describe('Go', () => {
    const { scenario, expect: known } = referenceCase('hit-five');
    let watcherPath;

    const knownLines = (timeline) =>
      known.collisions.map(
        ({ time, pendulum, otherPendulum }, index) =>
          `timeline ${timeline}, collision ${index + 1} at ${time.toFixed(6)} s: pendulum ${pendulum} and pendulum ${otherPendulum}`,
      );

    /** Runs the scenario from its start, and returns the timeline. */
    async function runFor(call, seconds) {
      await call('Reset');
      await call('Start', { manual: true });
      return (await call('AdvanceTime', { seconds })).state.timeline;
    }

    async function expectLines(lines, expected) {
      await waitFor(() => lines.length >= expected.length, `${expected.length} collisions`);
      expect(lines).to.deep.equal(expected);
    }

    /** A way to the master that can be cut and mended. */
    async function startRelay() {
      const sockets = [];
      let isCut = false;
      const server = createServer((near) => {
        if (isCut) return near.destroy();
        const far = connect(Number(cluster.env.PENDULUM_PORT), '127.0.0.1');
        for (const socket of [near, far]) sockets.push(socket.on('error', () => socket.destroy()));
        near.pipe(far).pipe(near);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const cut = () => {
        isCut = true;
        for (const socket of sockets) socket.destroy();
      };
      cleanups.push(() => (cut(), server.close()));
      return { address: `127.0.0.1:${server.address().port}`, cut, mend: () => (isCut = false) };
    }

    before(async function () {
      const [go] = ['go', 'protoc', 'protoc-gen-go', 'protoc-gen-go-grpc'].map((name) => requireProgram(this, name));
      for (const [library, debianPackage] of Object.entries(GO_LIBRARIES))
        if (!existsSync(join(DEBIAN_GOPATH, 'src', library))) skipWithout(this, debianPackage);

      expectSuccess(await runProgram(join(scratch, 'examples/go/generate.sh'), []));
      const gopath = join(scratch, 'gopath');
      cpSync(join(scratch, 'examples/go'), join(gopath, 'src/watch-collisions'), { recursive: true });
      watcherPath = join(scratch, 'watch-collisions');
      const env = { ...process.env, GO111MODULE: 'off', GOPATH: `${gopath}:${DEBIAN_GOPATH}`, CGO_ENABLED: '0' };
      // With -trimpath, the build cache serves every scratch folder.
      expectSuccess(await runProgram(go, ['build', '-trimpath', '-o', watcherPath, 'watch-collisions'], { env }));
    });

    it('prints the known collisions, each once, across a lost connection and a reset during it', async () => {
      const call = await createSimulation('go-relayed', scenario);
      const relay = await startRelay();
      const lines = launch(watcherPath, ['-server', relay.address, '-simulation', 'go-relayed']);
      const beforeCut = knownLines(await runFor(call, 1)).slice(0, 3);
      await expectLines(lines, beforeCut);

      relay.cut();
      const afterCut = knownLines(await runFor(call, scenario.maxTime));
      relay.mend();
      await expectLines(lines, [...beforeCut, ...afterCut]);
    });

    it('watches over TLS with a read-only token', async function () {
      const { settings, clientEnv, read, call } = await secured(this, scenario);
      const timeline = await runFor(call, scenario.maxTime);
      const lines = launch(watcherPath, ['-server', settings.masterAddress, '-simulation', 'class'], clientEnv(read));
      await expectLines(lines, knownLines(timeline));
    });

    it('goes on from -after and -timeline', async () => {
      const timeline = await runFor(await createSimulation('go-resumed', scenario), scenario.maxTime);
      const position = ['-after', '4', '-timeline', String(timeline)];
      const lines = launch(watcherPath, ['-server', cluster.masterAddress, '-simulation', 'go-resumed', ...position]);
      await expectLines(lines, knownLines(timeline).slice(4));
    });
  });

  describe('the MQTT device', () => {
    const DELAY_MS = 100;
    const folder = join(projectRoot, 'examples/device');
    const scenario = JSON.parse(readFileSync(join(folder, 'scenario.json'), 'utf8'));

    const launchDevice = (simulation) =>
      launch(process.execPath, [
        join(folder, 'device.js'),
        ...['--broker', cluster.mqttUrl, '--prefix', `pendulum/sim/${simulation}`, '--delay-ms', String(DELAY_MS)],
      ]);

    /** Returns the stop's id. */
    async function expectOneStopAckedByDoor(call) {
      const { stops } = await call('ListStops');
      expect(stops).to.have.lengthOf(1);
      const door = stops[0].acks.find(({ participant }) => participant === 'door');
      // A slow machine only raises these. The margin is for timers, which count whole milliseconds.
      expect(door.stoppedMs).to.be.above(0.9 * DELAY_MS);
      expect(door.restartedMs).to.be.above(0.9 * DELAY_MS);
      return stops[0].stopId;
    }

    it('acks a stop and its restart, and the record has how long it took', async () => {
      // With no timeout, so that a slow machine cannot fail the test.
      const call = await createSimulation('device-present', { ...scenario, ackTimeoutSeconds: 0 });
      const lines = launchDevice('device-present');
      await waitFor(() => lines.some((line) => line.startsWith('status running')), 'the device to boot');
      await call('Start', { manual: true });
      expect((await call('AdvanceTime', { seconds: 0.5 })).state).to.include({ time: 0.5, collisionCount: 1 });

      const stopId = await expectOneStopAckedByDoor(call);
      await waitFor(() => lines.includes(`restarted ${stopId}`), 'the device to print its ack');
      expect(lines).to.include(`stopped ${stopId}`);
    });

    it('acks over TLS with a controlling token', async function () {
      const { settings, clientEnv, control, call } = await secured(this, { ...scenario, ackTimeoutSeconds: 0 });
      const args = ['--broker', settings.mqttUrl, '--prefix', 'pendulum/sim/class', '--delay-ms', String(DELAY_MS)];
      const lines = launch(process.execPath, [join(folder, 'device.js'), ...args], clientEnv(control));
      await waitFor(() => lines.some((line) => line.startsWith('status running')), 'the device to boot');
      await call('Start', { manual: true });
      await call('AdvanceTime', { seconds: 0.5 });
      await expectOneStopAckedByDoor(call);
    });

    it('learns from the retained status of a stop that began before it booted', async () => {
      const call = await createSimulation('device-late', { ...scenario, ackTimeoutSeconds: 0 });
      await call('Start', { manual: true });
      const advanced = call('AdvanceTime', { seconds: 0.5 });
      await waitFor(async () => (await call('GetState')).state.waitingFor.join() === 'participant door', 'the stop');
      const lines = launchDevice('device-late');
      expect((await advanced).state.time).to.equal(0.5);

      const stopId = await expectOneStopAckedByDoor(call);
      await waitFor(() => lines.length > 0, 'the device to print');
      expect(lines).to.include(`status stopping ${stopId}`);
    });
  });
});
