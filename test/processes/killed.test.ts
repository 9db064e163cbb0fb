// Real masters, real kills and the real commands.
import { copyFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { statSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { waitFor } from '../support/wait.js';
import { bareCluster, digestsIn, flipBit, SWINGING } from '../store/bare-cluster.js';

describe('the store of a master that was killed', () => {
  let cluster, directory, killedHome, home, folder, path;
  /** The hash of "lab" at each time that was acknowledged. */
  const hashes = new Map();
  const pendulum = (...args) => cluster.pendulumIn(home, ...args);
  const step = async (torque) =>
    (await cluster.call('StepOnce', { simulation: 'lab', seconds: 0.5, torques: [{ pendulum: 0, torque }] })).state;

  async function succeeds(...args) {
    const { code, stdout, stderr } = await pendulum(...args, '--json');
    expect([code, stderr]).to.deep.equal([0, '']);
    return JSON.parse(stdout);
  }

  async function expectWhole(options = {}) {
    const master = await cluster.startMaster({ home, ...options });
    expect(await cluster.state('lab')).to.deep.include({ time: 10, stateHash: hashes.get(10) });
    await cluster.untilNoProblems('lab');
    return master;
  }

  before(async () => {
    cluster = await bareCluster();
    directory = mkdtempSync(join(tmpdir(), 'killed-'));
    killedHome = join(directory, 'killed');
    const master = await cluster.startMaster({ home: killedHome });
    await cluster.call('CreateSimulation', { simulation: 'lab', scenario: SWINGING });
    await cluster.call('Start', { simulation: 'lab', manual: true });
    for (let count = 1; count <= 20; count++) {
      const { time, stateHash } = await step(count === 20 ? 0.123456 : 0.01 * count);
      hashes.set(time, stateHash);
    }
    await master.end('SIGKILL');
  });

  beforeEach(() => {
    home = mkdtempSync(join(directory, 'home-'));
    cpSync(killedHome, home, { recursive: true });
    folder = join(home, 'store');
    path = join(folder, 'pendulum.db');
  });
  afterEach(() => cluster.endMasters());
  after(async () => {
    await cluster.stop();
    rmSync(directory, { recursive: true });
  });

  const ALL_LOST = /simulation \\"lab\\" had reached 10 s, and all of it is lost/;
  for (const [fault, damage, message] of [
    [
      'its WAL is missing',
      () => rmSync(`${path}-wal`),
      /db-wal, which holds its latest commits, is missing.*lab\\" had reached 10 s/,
    ],
    [
      'its WAL has a flipped bit',
      () => flipBit(`${path}-wal`, statSync(`${path}-wal`).size - 30_000),
      /db-wal, .* is damaged .*lab\\" had reached 10 s, and its changes after [\d.]+ s are lost/,
    ],
    ['it is cut to 0 bytes', () => truncateSync(path), ALL_LOST],
    ['it is deleted', () => rmSync(path), ALL_LOST],
  ]) {
    it(`is refused and left alone if ${fault}, and salvage keeps what there is`, async () => {
      damage();
      const before = digestsIn(folder);
      const master = cluster.launchMaster({ home });
      await waitFor(() => /started|damaged/.test(master.log), 'a verdict');
      expect(master.log).to.match(message).and.to.contain('pendulum salvage');
      expect((await master.exited)[0]).to.equal(78);
      expect(digestsIn(folder)).to.deep.equal(before);

      // The WAL of so young a store has all its pages.
      if (fault.includes('missing')) {
        const { code, stderr } = await pendulum('salvage');
        expect(stderr).to.match(/^simulation "lab" had reached 10 s.*\n(.*\n)*no simulation in the store .* is whole/m);
        expect([code, digestsIn(folder)]).to.deep.equal([1, before]);
        return;
      }
      const { losses, setAsideIn } = await succeeds('salvage');
      expect(losses).to.deep.equal([]);
      delete before['pendulum.db-reserve'];
      expect(digestsIn(setAsideIn)).to.deep.equal(before);
      await expectWhole();
    });
  }

  it('serves no hash of a simulation with a flipped bit in a torque, and the others go on', async () => {
    await (await expectWhole()).end('SIGTERM');
    const bytes = readFileSync(path);
    for (let at = -1; (at = bytes.indexOf('0.123456', at + 1)) >= 0;) flipBit(path, at + 3);
    const master = await cluster.startMaster({ home });
    const error = await cluster.state('lab').catch((reason) => reason);
    expect(error.code).to.equal('DATA_LOSS');
    expect(error.message).to.match(
      /"lab" is damaged \(its journal fails its checksum; it had reached 10 s\).*delete it/,
    );
    expect(master.log).to.contain('its journal fails its checksum');
    expect((await pendulum('simulations', 'list')).stdout).to.contain('simulation "lab" is damaged');

    const earlier = join(home, 'earlier.db');
    expect((await pendulum('backup', earlier)).code).to.equal(1);
    expect((await pendulum('backup', earlier)).stderr).to.contain('has been kept');
    await cluster.call('DeleteSimulation', { simulation: 'lab' });
    await master.end('SIGKILL');
    expect((await pendulum('restore-backup', earlier)).stderr).to.match(/not a whole backup \(simulation "lab"/);
    await cluster.startMaster({ home });
    await cluster.untilNoProblems();
  });

  it('is backed up with the commits in its WAL, and restored on an empty host', async () => {
    const [file, before] = [join(home, 'backup.db'), digestsIn(folder)];
    expect((await succeeds('backup', file)).simulations).to.deep.include({ name: 'lab', time: 10 });
    expect(digestsIn(folder)).to.deep.equal(before);
    home = join(home, 'empty');
    expect(await succeeds('restore-backup', file)).not.to.have.property('setAsideIn');
    await expectWhole();
  });

  it('is backed up while the next master runs, and restored only once that has gone', async () => {
    const master = await expectWhole();
    const file = join(home, 'backup.db');
    const elsewhere = join(home, 'elsewhere');
    expect((await cluster.pendulumIn(elsewhere, 'backup', file, '--server', cluster.masterAddress)).code).to.equal(0);
    await step(1);
    for (const args of [['restore-backup', file], ['salvage']])
      expect((await pendulum(...args)).stderr).to.contain('another master is using the store');
    expect((await pendulum('backup', path)).stderr).to.contain("is a master's store");
    await master.end('SIGKILL');

    const before = digestsIn(folder);
    const { setAsideIn } = await succeeds('restore-backup', file);
    delete before['pendulum.db-reserve'];
    expect(digestsIn(setAsideIn)).to.deep.equal(before);
    await (await expectWhole()).end('SIGKILL');
    await expectWhole();
  });

  it('is not replaced by a file that is no whole backup, and a backup replaces no other file', async () => {
    const [halfCopy, notes, before] = [join(home, 'copy.db'), join(home, 'notes.txt'), digestsIn(folder)];
    copyFileSync(path, halfCopy);
    writeFileSync(notes, 'some notes of mine\n'.repeat(100));
    expect((await pendulum('restore-backup', halfCopy)).stderr).to.match(/not a whole backup .*-wal.* is missing/);
    expect((await pendulum('restore-backup', notes)).stderr).to.contain('not a whole backup');
    expect(await pendulum('backup', notes)).to.include({ code: 2 });
    expect(digestsIn(folder)).to.deep.equal(before);
    expect(readdirSync(home)).to.have.members(['store', 'stops', 'copy.db', 'notes.txt']);
  });

  it('refuses changes at a limit on the size of files, and keeps what it has acknowledged', async () => {
    await (await expectWhole()).end('SIGTERM');
    const master = await expectWhole({ wrapper: ['sh', '-c', 'ulimit -f 1024; exec "$@"', 'sh'] });
    const pendulums = Array.from({ length: 500 }, (_, id) => ({ pivotX: 200 * id, angle: Math.sin(id) }));
    let [count, error] = [0, undefined];
    while (!error && count < 200) {
      const request = { simulation: `big${count}`, scenario: { pendulums } };
      await cluster.call('CreateSimulation', request).then(
        () => count++,
        (reason) => (error = reason),
      );
    }
    expect(error).to.include({ code: 'RESOURCE_EXHAUSTED' });
    expect(error.message).to.contain("limit on a file's size");
    await master.end('SIGKILL');
    await expectWhole();
    expect((await cluster.call('ListSimulations')).simulations).to.have.length(count + 2);
  });
});
