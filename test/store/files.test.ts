import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { FileDatabase } from '../../src/cluster/store/sqlite/file-database.js';
import { MIGRATIONS } from '../../src/cluster/store/sqlite/schema.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { hashOfToken } from '../../src/cluster/store/token-hash.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);

describe('a store file', () => {
  let directory;
  let path;
  beforeEach(() => {
    directory = mkdtempSync(join(tmpdir(), 'store-'));
    path = join(directory, 'pendulum.db');
    copyFileSync(fixture('format-1.db'), path);
  });
  afterEach(() => rmSync(directory, { recursive: true }));

  function expectRefusedUntouched(message) {
    const before = readFileSync(path);
    expect(() => openStore(path)).to.throw(message);
    expect(readFileSync(path).equals(before)).to.equal(true);
  }

  // Never regenerate the fixtures: they stand for what users have on disk.
  it('of format 1 opens whole', async () => {
    const wanted = JSON.parse(readFileSync(fixture('format-1.json'), 'utf8'));
    const store = openStore(path);
    const { call, clock, state, master } = await virtualCluster(undefined, { store });
    await clock.pass(10);
    const now = await state();
    expect(now).to.include({ time: wanted.time, mode: 'manual', isRunning: true, pendingEventCount: 1 });
    now.pendulums.forEach(({ angle }, index) => expect(angle).to.be.closeTo(wanted.angles[index], 1e-9));
    expect(now.stateHash).to.equal(wanted.stateHash);
    expect((await call('ListCollisions')).collisions).to.have.length(wanted.collisionCount);
    expect((await call('ListStops')).stops).to.have.length(wanted.stopCount);
    expect((await call('StepOnce', { requestId: 'step' })).state.time).to.equal(wanted.time);
    expect((await call('ListTokens')).tokens).to.have.length(1);
    expect(master.tokens.find(hashOfToken('sample'))).to.include({ name: 'viewer', access: 'read' });
    expect(await state('held')).to.deep.include({ collisionDetected: true, waitingFor: ['participant door'] });
    expect((await call('RestoreCheckpoint', { name: 'early' })).state.stateHash).to.equal(wanted.earlyHash);
    master.close();
    store.close();
  });

  it('has an export of format 1 that replays', () => {
    const { stateHash, time } = JSON.parse(readFileSync(fixture('format-1.json'), 'utf8'));
    const result = replayRunFile(readFileSync(fixture('format-1.run'), 'utf8'));
    expect(result).to.include({ time, stateHash }).and.to.have.keys('time', 'stateHash', 'checkedCount');
    expect(result.checkedCount).to.be.above(0);
  });

  it('is migrated in one piece, and is then refused, untouched, by the older release', () => {
    expect(() =>
      FileDatabase.open(path, [...MIGRATIONS, 'CREATE TABLE notes (text); SELECT broken FROM nowhere']),
    ).to.throw(/nowhere/);
    const database = FileDatabase.open(path, [...MIGRATIONS, 'CREATE TABLE notes (text)']);
    expect(database.rows('SELECT count(*) FROM notes UNION ALL SELECT count(*) FROM heads').flat()).to.deep.equal([
      0, 2,
    ]);
    database.close();
    expectRefusedUntouched(`format version ${MIGRATIONS.length + 1}, from a newer release`);
  });

  for (const [what, damage] of [
    ['no database', () => Buffer.from('some notes of mine\n'.repeat(100))],
    ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['overwritten in part', (bytes) => bytes.fill(0xa5, 3 * 4096, 6 * 4096)],
  ]) {
    it(`that is ${what} is reported and left as it is`, () => {
      writeFileSync(path, damage(readFileSync(path)));
      expectRefusedUntouched(/pendulum\.db is damaged .* left as it is/);
    });
  }

  it('with a flipped bit in a checkpoint is reported by simulation', async () => {
    const store = openStore(path);
    for (const [rowid, gzip] of store.database.rows('SELECT rowid, gzip FROM checkpoints')) {
      gzip[100] ^= 1;
      store.database.run('UPDATE checkpoints SET gzip = ? WHERE rowid = ?', gzip, rowid);
    }
    const error = await (await virtualCluster(undefined, { store })).state().catch((reason) => reason);
    expect(error.message).to.match(/simulation "default" is damaged .*"checkpoints" fails its checksum/);
    store.close();
  });

  it('is written through the cache of the drive, which takes a pragma on macOS', () => {
    const store = openStore(path);
    expect(['synchronous', 'fullfsync'].map((name) => store.database.rows(`PRAGMA ${name}`)[0][0])).to.deep.equal([
      2, 1,
    ]);
    store.close();
  });

  it('is refused to a second master while the first has it', () => {
    const first = openStore(path);
    expect(() => openStore(path)).to.throw(/another master is using the store/);
    first.close();
    openStore(path).close();
  });
});
