import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { restoreBackup } from '../../src/cluster/store/recovery/backups.js';
import { Connection } from '../../src/cluster/store/sqlite/connection.js';
import { inspectStore } from '../../src/cluster/store/recovery/integrity-check.js';
import { isJournalWhole } from '../../src/cluster/store/recovery/journal-check.js';
import { COLUMNS } from '../../src/cluster/store/sqlite/row-checksums.js';
import { salvageStore } from '../../src/cluster/store/recovery/salvage.js';
import { SIMULATION_TABLES } from '../../src/cluster/store/sqlite/schema.js';
import { hashOfToken } from '../../src/cluster/store/token-hash.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { releases } from '../released/observations.js';
import { seededRandom } from '../support/random.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';
import { digestsIn, flipBit, SWINGING } from './bare-cluster.js';

const [WAL_HEADER_BYTES, FRAME_BYTES] = [32, 24 + 4096];

describe('damage to a store', () => {
  let directory, folder, path, token, running;
  /** At each time that both simulations stood at. */
  const hashes = new Map();

  function copyOf(name) {
    folder = mkdtempSync(join(directory, 'copy-'));
    cpSync(join(directory, name), folder, { recursive: true });
    path = join(folder, 'pendulum.db');
  }

  function stop() {
    running?.master.close();
    running?.store.close();
    running = undefined;
  }

  async function start() {
    stop();
    return (running = await virtualCluster(undefined, { store: openStore(path) }));
  }

  /** Past the store's own code, as a fault of the disk is. */
  function edit(work) {
    const connection = new Connection(path);
    work(connection);
    connection.close();
  }

  before(async () => {
    directory = mkdtempSync(join(tmpdir(), 'damage-'));
    path = join(directory, 'closed', 'pendulum.db');
    const { call } = await start();
    await call('CreateSimulation', { simulation: 'lab' });
    for (const simulation of ['default', 'lab']) {
      await call('LoadScenario', { simulation, scenario: { maxTime: 0, pendulums: PAIR } });
      await call('Start', { simulation, manual: true });
      for (let step = 1; step <= 4; step++) {
        const torques = [{ pendulum: 0, torque: 0.01 * step }];
        const { state } = await call('StepOnce', { simulation, seconds: 0.5, torques, requestId: `step ${step}` });
        hashes.set(state.time, state.stateHash);
        if (step === 2) await call('CreateCheckpoint', { simulation, name: 'early' });
      }
      const made = await call('CreateToken', { simulation, name: 'viewer', access: 'read' });
      token ??= made.token;
    }
    cpSync(join(directory, 'closed'), join(directory, 'killed'), { recursive: true });
    stop();
  });
  afterEach(stop);
  after(() => rmSync(directory, { recursive: true }));

  it('is noticed wherever a bit of the WAL is flipped', () => {
    copyOf('killed');
    const wal = `${path}-wal`;
    const random = seededRandom(1);
    const offsets = Array.from({ length: WAL_HEADER_BYTES + 24 }, (_, offset) => offset);
    for (let at = WAL_HEADER_BYTES; at < readFileSync(wal).length; at += FRAME_BYTES)
      offsets.push(at + Math.floor(random.between(0, FRAME_BYTES)));
    expect(offsets).to.have.length.above(100);
    const before = digestsIn(folder);
    for (const offset of offsets) {
      flipBit(wal, offset, offset % 8);
      expect(() => openStore(path), `at ${offset}`).to.throw(/is damaged .*tokens made or revoked are lost/);
      flipBit(wal, offset, offset % 8);
    }
    expect(digestsIn(folder)).to.deep.equal(before);
  });

  it('in a WAL that had been folded in is noticed, and costs nothing', async () => {
    copyOf('killed');
    const wal = readFileSync(`${path}-wal`);
    edit((connection) => connection.exec('PRAGMA wal_checkpoint(TRUNCATE)'));
    const folded = join(folder, 'folded.db');
    copyFileSync(path, folded);
    copyFileSync(`${path}-witness`, `${folded}-witness`);
    path = folded;
    writeFileSync(`${path}-wal`, wal);
    flipBit(`${path}-wal`, wal.length - 10 * FRAME_BYTES);
    expect(() => openStore(path)).to.throw(/is damaged/);
    expect(salvageStore(path).losses).to.deep.equal([]);
    expect(await (await start()).state('lab')).to.include({ time: 2, stateHash: hashes.get(2) });
  });

  for (const table of SIMULATION_TABLES) {
    it(`in any column of ${table} is noticed, and salvage serves only what once was`, async () => {
      for (const column of [...COLUMNS[table], 'sum']) {
        copyOf('killed');
        stop();
        openStore(path).close();
        edit((connection) => {
          const key = COLUMNS[table][1];
          const row = `simulation = 'lab' AND ${key} = (SELECT max(${key}) FROM ${table} WHERE simulation = 'lab')`;
          const [[value]] = connection.rows(`SELECT ${column} FROM ${table} WHERE ${row}`);
          const bytes = Buffer.from(typeof value === 'number' ? [0] : value);
          // Two bits, since salvage would mend one.
          bytes[bytes.length >> 1] ^= 3;
          const flipped = typeof value === 'number' ? value ^ 96 : typeof value === 'string' ? String(bytes) : bytes;
          connection.run(`UPDATE ${table} SET ${column} = ? WHERE ${row}`, flipped);
        });
        if (column === 'simulation') expect(() => openStore(path)).to.throw(/of simulation "lab" is misfiled/);
        else expect([...inspectStore(path).damage.keys()], column).to.deep.equal(['lab']);

        const { losses, simulations } = salvageStore(path);
        expect(losses.join(), column).to.contain('simulation "lab"');
        expect(simulations.map(({ name }) => name)).to.deep.equal(table === 'heads' ? ['default'] : ['default', 'lab']);
        if (table === 'heads') continue;
        const { time, stateHash } = await (await start()).state('lab');
        expect([time, stateHash], column).to.deep.equal(table === 'journal' ? [1, hashes.get(1)] : [2, hashes.get(2)]);
      }
    });
  }

  it('anywhere in the file is noticed, or changes nothing that is read', () => {
    copyOf('closed');
    const contents = (store) =>
      ['default', 'lab'].map((name) => [
        store.head(name),
        store.entriesAfter(name, -1, { tick: Infinity, thirds: 0 }),
        store.receipts(name),
        store.stops(name),
        store.saved(name, 'early'),
        store.tokens.whole().filter(({ info }) => info.simulation === name),
      ]);
    const whole = readFileSync(path);
    const first = openStore(path);
    const wanted = contents(first);
    first.close();
    const random = seededRandom(2);
    const offsets = [...whole.keys()].filter((offset) => whole[offset] !== 0);
    let noticedCount = 0;
    for (let trial = 0; trial < Number(process.env.FLIPS ?? 150); trial++) {
      const offset = random.pick(offsets);
      writeFileSync(path, whole);
      flipBit(path, offset, trial % 8);
      let store;
      try {
        store = openStore(path);
      } catch (error) {
        expect(error.message, `at ${offset}`).to.contain('left');
      }
      if (!store || store.damageOf('default') || store.damageOf('lab')) noticedCount++;
      else expect(contents(store), `at ${offset}`).to.deep.equal(wanted);
      store?.close();
    }
    expect(noticedCount).to.be.above(75);
  });

  for (const [method, request] of [
    ['Clear', {}],
    ['LoadScenario', { scenario: SWINGING }],
  ]) {
    it(`to the default simulation leaves the others working, until ${method} begins it anew`, async () => {
      copyOf('closed');
      edit((connection) => connection.exec("UPDATE heads SET json = 'x' || json WHERE simulation = 'default'"));
      const { call, state, store } = await start();
      const codeOf = (...args) => call(...args).catch(({ code }) => code);
      const rows = () => store.database.rows("SELECT * FROM journal WHERE simulation = 'default'");
      const before = rows();
      const { message } = await state().catch((error) => error);
      expect(message).to.match(/"default" is damaged \(its timeline and interlock .*clear it or load a scenario/);
      const [damaged, lab] = (await call('ListSimulations')).simulations;
      expect(damaged).to.deep.include({ simulation: 'default', stateHash: '', problems: [message] });
      expect(lab.stateHash).to.equal(hashes.get(2));
      expect(lab.problems).to.deep.equal(['another simulation is damaged; ListSimulations says more']);
      expect(await codeOf('CreateSimulation', { simulation: 'default' })).to.equal('ALREADY_EXISTS');
      expect(await codeOf('LoadScenario', { scenario: { pendulums: [{ mass: -1 }] } })).to.equal('INVALID_ARGUMENT');
      for (let attempt = 0; attempt < 2; attempt++)
        await call('DeleteSimulation', { simulation: 'lab', requestId: 'a' });
      expect(rows()).to.deep.equal(before);

      await call(method, request);
      expect(await (await start()).state()).to.deep.include({ time: 0, problems: [] });
      expect(running.master.tokens.find(hashOfToken(token))).to.include({ simulation: 'default' });
    });
  }

  it('is ruled out for a whole journal by the quick check alone', () => {
    copyOf('closed');
    edit((connection) => {
      expect(isJournalWhole(connection, ['default', 'lab'])).to.equal(true);
      expect(isJournalWhole(connection, ['default'])).to.equal(false);
    });
  });

  it('to a journal of format 1, which has no sums, is noticed by its hash', async () => {
    folder = mkdtempSync(join(directory, 'old-'));
    path = join(folder, 'pendulum.db');
    for (const suffix of ['db', 'db-wal'])
      writeFileSync(join(folder, `pendulum.${suffix}`), releases()[0].unzipped(`killed.${suffix}.gz`));
    let simulation;
    edit((connection) => {
      [[simulation]] = connection.rows('SELECT max(simulation) FROM heads');
      connection.run(
        `UPDATE journal SET json = replace(json, '"stateHash":"', '"stateHash":"0') WHERE simulation = ?`,
        simulation,
      );
      connection.exec('PRAGMA journal_mode = DELETE');
    });
    expect(await (await start()).state(simulation).catch(({ message }) => message)).to.match(/is damaged .*hash/);
  });

  it('is noticed with no witness, in a file that was copied without its WAL or is empty', () => {
    copyOf('killed');
    for (const suffix of ['wal', 'witness']) rmSync(`${path}-${suffix}`);
    expect(() => openStore(path)).to.throw(/-wal, which holds its latest commits, is missing/);
    truncateSync(path);
    expect(() => openStore(path)).to.throw(/the file is empty/);
  });

  it('is noticed in a file that was closed, and then emptied or deleted', () => {
    for (const damage of [truncateSync, rmSync]) {
      copyOf('closed');
      damage(path);
      expect(() => openStore(path)).to.throw(/simulation "lab" had reached 2 s, and all of it is lost/);
    }
  });

  describe('is not seen', () => {
    const expectWhole = async () =>
      expect(await (await start()).state('lab')).to.deep.include({ stateHash: hashes.get(2), problems: [] });

    it('in a closed file, alone or in the place of a newer one', async () => {
      copyOf('closed');
      rmSync(`${path}-witness`);
      await expectWhole();
      for (let step = 0; step < 20; step++) await running.call('StepOnce', { simulation: 'lab', seconds: 0.01 });
      stop();
      copyFileSync(join(directory, 'closed', 'pendulum.db'), path);
      await expectWhole();
      cpSync(folder, `${folder}-killed`, { recursive: true });
      path = join(`${folder}-killed`, 'pendulum.db');
      await expectWhole();
      stop();
      expect(salvageStore(path)).to.deep.include({ losses: [] }).and.not.to.have.property('setAsideIn');
    });

    it('in what a loss of power can leave: an older witness, and a commit cut short', async () => {
      copyOf('killed');
      const olderWitness = readFileSync(`${path}-witness`);
      await expectWhole();
      running.store.saveEpoch(3e12);
      cpSync(folder, `${folder}-dark`, { recursive: true });
      path = join(`${folder}-dark`, 'pendulum.db');
      writeFileSync(`${path}-witness`, olderWitness);
      truncateSync(`${path}-wal`, readFileSync(`${path}-wal`).length - 1000);
      await expectWhole();
    });

    it('after a kill at any moment of opening, writing, deleting and closing', async () => {
      const random = seededRandom(3);
      for (let kill = 0; kill < Number(process.env.KILLS ?? 20); kill++) {
        if (kill % 4 === 0) path = join(mkdtempSync(join(directory, 'busy-')), 'pendulum.db');
        const child = spawn(process.execPath, [join(import.meta.dirname, 'busy-writer.js'), path], {
          stdio: ['ignore', 'pipe', 'inherit'],
        });
        const closed = once(child, 'close');
        let printed = '';
        await Promise.race([
          closed,
          once(
            child.stdout.on('data', (text) => (printed += text)),
            'data',
          ),
        ]);
        await delay(random.between(0, kill % 4 === 0 ? 20 : 100));
        child.kill('SIGKILL');
        expect(await closed).to.deep.equal([null, 'SIGKILL']);
        cpSync(join(path, '..'), (folder = mkdtempSync(join(directory, 'left-'))), { recursive: true });
        const store = openStore(join(folder, 'pendulum.db'));
        expect(store.epoch()).to.be.at.least(Number(printed.trim().split('\n').at(-1)));
        expect(store.damageOf('busy')).to.equal(undefined);
        store.close();
      }
    });

    it('in a backup of several pieces, between which the store has changed', async () => {
      copyOf('closed');
      const { call, store } = await start();
      const pendulums = Array.from({ length: 5000 }, (_, id) => ({ pivotX: 200 * id, angle: Math.sin(id) }));
      await call('CreateSimulation', { simulation: 'big', scenario: { pendulums } });
      for (let index = 0; index < 5; index++) await call('CreateCheckpoint', { simulation: 'big', name: `${index}` });
      const pieces = [];
      for (const piece of store.backup()) {
        if (pieces.push(piece) > 1) continue;
        await call('DeleteSimulation', { simulation: 'big' });
        // More than SQLite would leave in the WAL.
        store.commit('other', { entries: [{ serial: 0, at: { tick: 0, thirds: 0 }, stateHash: 'x'.repeat(5e6) }] });
        await call('StepOnce', { simulation: 'lab', seconds: 0.5 });
      }
      expect(pieces).to.have.length.above(1);
      stop();
      writeFileSync(join(folder, 'backup.db'), Buffer.concat(pieces));
      restoreBackup(join(folder, 'backup.db'), path);
      await expectWhole();
      expect((await running.call('ListCheckpoints', { simulation: 'big' })).checkpoints).to.have.length(5);
    });
  });
});
