// On a real disk of 2 MB, mounted in a namespace that lasts as long as a process of ours.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, statfsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { runProgram } from '../support/programs.js';
import { PAIR } from '../support/virtual-cluster.js';
import { waitFor } from '../support/wait.js';
import { bareCluster } from '../store/bare-cluster.js';

const FULL = /the disk that holds the store .* is full/;

describe('a master on a disk that is really full', () => {
  let cluster, home, holder, onDisk, disk;

  before(async function () {
    const { code, stderr } = await runProgram('sh', [join(import.meta.dirname, '../support/probe-mounts.sh')]);
    if (code !== 0) {
      console.log(`      skipped, because a tmpfs cannot be mounted (${stderr.trim()}):`);
      this.skip();
    }
    cluster = await bareCluster();
  });
  after(() => cluster?.stop());

  beforeEach(async () => {
    home = mkdtempSync(join(tmpdir(), 'small-'));
    const script = 'mount -t tmpfs -o size=2m tmpfs "$0" && echo && exec cat';
    holder = spawn('unshare', ['--user', '--map-root-user', '--mount', 'sh', '-c', script, home]);
    await once(holder.stdout, 'data');
    onDisk = { home, wrapper: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'] };
    disk = `/proc/${holder.pid}/root${home}`;
  });
  afterEach(async () => {
    await cluster.endMasters();
    holder.kill();
    rmSync(home, { recursive: true });
  });

  function fillUp() {
    expect(() => appendFileSync(join(disk, 'ballast'), Buffer.alloc(2 ** 21))).to.throw(/ENOSPC/);
    expect(statfsSync(disk).bavail).to.equal(0);
  }

  /** The master first gives back what its WAL has taken. */
  async function fillUntilRefused() {
    const isFilled = () => {
      fillUp();
      return statSync(join(disk, 'store/pendulum.db-wal')).size === 0 && statfsSync(disk).bavail === 0;
    };
    await waitFor(isFilled, 'an empty WAL on a full disk');
    fillUp();
    const error = await cluster.call('CreateCheckpoint', { name: 'more' }).catch((reason) => reason);
    expect(error.message).to.match(FULL);
  }

  /** Many rows, which take as much room to delete as to write. Resolves with the last state and the refusal. */
  async function grow(simulation, mostSteps) {
    const pendulums = Array.from({ length: 20 }, (_, id) => ({ pivotX: 200 * id }));
    await cluster.call('CreateSimulation', { simulation, scenario: { maxTime: 0, pendulums } });
    let { state } = await cluster.call('Start', { simulation, manual: true });
    const torques = pendulums.map((_, pendulum) => ({ pendulum, torque: 0.001 }));
    try {
      for (let step = 0; step < mostSteps; step++)
        ({ state } = await cluster.call('StepOnce', { simulation, torques, seconds: 0.01 }));
      return { state };
    } catch (error) {
      return { state, error };
    }
  }

  async function expectHealth(isFull) {
    const wanted = isFull ? 'not-serving' : 'serving';
    await waitFor(async () => (await checkHealth(cluster.masterAddress, {}, 'disk')) === wanted, 'the disk');
    await waitFor(async () => (await checkHealth(cluster.masterAddress, {})) === wanted, 'the health');
    expect((await cluster.state()).problems.map((problem) => FULL.test(problem))).to.deep.equal(isFull ? [true] : []);
  }

  async function expectRoomAfterDeleting(simulation) {
    await cluster.call('DeleteSimulation', { simulation, requestId: 'delete' });
    await expectHealth(false);
    expect((await grow(simulation, 100)).error).to.equal(undefined);
  }

  it('names the disk that its own store has filled, and has room again after a deletion', async () => {
    await cluster.startMaster(onDisk);
    const { state, error } = await grow('big', 20_000);
    expect(error).to.include({ code: 'RESOURCE_EXHAUSTED' });
    await expectHealth(true);
    expect((await cluster.state('big')).stateHash).to.equal(state.stateHash);
    await expectRoomAfterDeleting('big');
  });

  for (const signal of ['SIGKILL', 'SIGTERM']) {
    it(`starts again after ${signal} with not a byte free, and serves reads, a backup and a deletion`, async () => {
      const first = await cluster.startMaster(onDisk);
      const { state, error } = await grow('big', 700);
      expect(error).to.equal(undefined);
      fillUp();
      await first.end(signal);
      fillUp();

      const second = await cluster.startMaster(onDisk);
      await fillUntilRefused();
      await expectHealth(true);
      expect(await cluster.state('big')).to.include({ time: state.time, stateHash: state.stateHash });
      expect((await cluster.pendulumIn(home, 'backup', join(home, 'outside.db'))).stdout).to.contain('big: at 7 s');
      await expectRoomAfterDeleting('big');
      await second.end('SIGKILL');
      await cluster.startMaster(onDisk);
      expect((await cluster.state('big')).time).to.equal(1);
    });
  }

  it("publishes a collision's stop and an emergency stop, and holds through a kill", async () => {
    const device = await mqtt.connectAsync(cluster.mqttUrl);
    try {
      const stops = [];
      device.on('message', (_, payload) => stops.push(JSON.parse(String(payload))));
      await device.subscribeAsync('pendulum/collision/stop', { qos: 1 });
      const heard = (reason) => waitFor(() => stops.some((stop) => stop.stopId && stop.reason === reason), reason);
      const isHeld = async () => (await cluster.state()).waitingFor.includes('emergency release');
      const first = await cluster.startMaster(onDisk);
      await cluster.call('LoadScenario', { scenario: { maxTime: 0, pendulums: PAIR } });
      await cluster.call('Start', { manual: true });
      await fillUntilRefused();

      await cluster.call('AdvanceTime', { seconds: 1 }).catch(({ message }) => expect(message).to.match(FULL));
      await heard('collision');
      await device.publishAsync('pendulum/collision/stop', '{}', { qos: 1 });
      await heard('emergency');
      expect(await isHeld()).to.equal(true);
      await first.end('SIGKILL');
      fillUp();
      await cluster.startMaster(onDisk);
      await fillUntilRefused();
      expect(await isHeld()).to.equal(true);
    } finally {
      await device.endAsync(true);
    }
  });

  it('is healthy again once something else has made room', async () => {
    await cluster.startMaster(onDisk);
    await fillUntilRefused();
    await expectHealth(true);
    rmSync(join(disk, 'ballast'));
    await expectHealth(false);
  });
});
