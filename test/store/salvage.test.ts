import { cpSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { readingOnly } from '../../src/cluster/store/recovery/open-read-only.js';
import { salvageStore } from '../../src/cluster/store/recovery/salvage.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { releases } from '../released/observations.js';
import { seededRandom } from '../support/random.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';
import { digestsIn, flipBit } from './bare-cluster.js';

const PAGE_BYTES = 4096;
const FLIPS = Number(process.env.FLIPS ?? 12);

/** As SQLite reads them, by table. */
const rowsIn = (path) =>
  readingOnly(path, (connection) => {
    const tables = connection.rows("SELECT name FROM stored.sqlite_schema WHERE type = 'table' ORDER BY name").flat();
    return Object.fromEntries(
      tables.map((table) => [table, JSON.stringify(connection.rows(`SELECT * FROM ${table}`))]),
    );
  });

describe('salvage', function () {
  this.timeout(60_000 + 2000 * FLIPS);
  let directory, folder, path, whole;

  function copyOf(name) {
    rmSync(folder, { recursive: true, force: true });
    cpSync(join(directory, name), folder, { recursive: true, filter: (file) => !file.endsWith('-reserve') });
  }

  function expectNoLossFrom(offset, bit) {
    copyOf('closed');
    flipBit(path, offset, bit);
    const place = `bit ${bit} at ${offset}`;
    expect(salvageStore(path).losses, place).to.deep.equal([]);
    expect(rowsIn(path), place).to.deep.equal(whole);
    openStore(path).close();
  }

  const pagesOf = (table, type = '%') =>
    readingOnly(join(directory, 'closed', 'pendulum.db'), (connection) =>
      connection.rows("SELECT pageno FROM dbstat('stored') WHERE name = ? AND pagetype LIKE ?", table, type).flat(),
    ).map((number) => (number - 1) * PAGE_BYTES);

  // It has trees of two levels, rows that overflow their page, and free room with the rows that a rewind dropped.
  before(async () => {
    directory = mkdtempSync(join(tmpdir(), 'salvage-'));
    folder = join(directory, 'copy');
    path = join(folder, 'pendulum.db');
    const store = openStore(join(directory, 'closed', 'pendulum.db'));
    const { call, master } = await virtualCluster(undefined, { store });
    const row = Array.from({ length: 300 }, (_, id) => ({ pivotX: 200 * id, angle: Math.sin(id) }));
    await call('CreateSimulation', { simulation: 'row', scenario: { pendulums: row } });
    await call('CreateSimulation', { simulation: 'lab' });
    for (const simulation of ['default', 'lab']) {
      await call('LoadScenario', { simulation, scenario: { maxTime: 0, pendulums: PAIR } });
      await call('Start', { simulation, manual: true });
      for (let step = 1; step <= 30; step++) {
        const torques = [{ pendulum: 0, torque: 0.001 * step }];
        await call('StepOnce', { simulation, seconds: 0.05, torques, requestId: `step ${step}` });
      }
      await call('Rewind', { simulation, time: 1.2 });
      await call('CreateCheckpoint', { simulation, name: 'late' });
      await call('CreateToken', { simulation, name: 'viewer', access: 'read' });
    }
    master.close();
    cpSync(join(directory, 'closed'), join(directory, 'killed'), { recursive: true });
    store.close();
    whole = rowsIn(join(directory, 'closed', 'pendulum.db'));
  });
  after(() => rmSync(directory, { recursive: true }));

  it('loses nothing to a flip in the count of commits, the header, or the definition of a table', () => {
    const bytes = readFileSync(join(directory, 'closed', 'pendulum.db'));
    const [commits] = pagesOf('commits');
    const journal = bytes.lastIndexOf('CREATE TABLE journal', PAGE_BYTES);
    for (const offset of [commits, commits + PAGE_BYTES - 1, commits + PAGE_BYTES - 6, 0, 16, 60, 68, 100, journal - 1])
      expectNoLossFrom(offset, 1);
    expectNoLossFrom(18, 2);
    expectNoLossFrom(journal + 2, 7);
  });

  it("loses nothing to seeded flips in the pages' headers and pointers", () => {
    const random = seededRandom(1);
    const bytes = readFileSync(join(directory, 'closed', 'pendulum.db'));
    const offsets = [...bytes.keys()].filter((offset) => offset % PAGE_BYTES < 24 || offset % PAGE_BYTES > 4080);
    for (let flip = 0; flip < FLIPS; flip++) expectNoLossFrom(random.pick(offsets), flip % 8);
  });

  it('loses nothing to seeded flips anywhere in the file', () => {
    const random = seededRandom(2);
    const bytes = readFileSync(join(directory, 'closed', 'pendulum.db'));
    const offsets = [...bytes.keys()].filter((offset) => bytes[offset] !== 0);
    for (let flip = 0; flip < FLIPS; flip++) expectNoLossFrom(random.pick(offsets), flip % 8);
  });

  it('keeps the commits that follow a flip in the WAL, or says that they are lost', () => {
    const random = seededRandom(3);
    copyOf('killed');
    const wanted = rowsIn(path);
    const walBytes = readFileSync(`${path}-wal`).length;
    let lossCount = 0;
    for (let flip = 0; flip < FLIPS; flip++) {
      copyOf('killed');
      const offset = Math.floor(random.between(walBytes / 4, walBytes));
      flipBit(`${path}-wal`, offset, flip % 8);
      if (salvageStore(path).losses.length > 0) lossCount++;
      else expect(rowsIn(path), `at ${offset}`).to.deep.equal(wanted);
    }
    expect(lossCount).to.be.at.most(FLIPS / 20);
  });

  it('keeps every simulation, and says what is lost, when a whole page is gone', () => {
    const lostPages = [
      [0, undefined],
      [pagesOf('commits')[0], /"commits"/],
      [pagesOf('receipts', 'internal')[0], /"receipts"/],
      [pagesOf('journal', 'leaf')[0], /^simulation "default": its journal was damaged/],
    ];
    for (const [start, loss] of lostPages) {
      copyOf('closed');
      writeFileSync(path, readFileSync(path).fill(0, start, start + PAGE_BYTES));
      const { losses, simulations } = salvageStore(path);
      expect(simulations.map(({ name }) => name)).to.deep.equal(['default', 'lab', 'row']);
      expect(simulations[1].time).to.equal(1.2);
      if (loss) expect(losses.join()).to.match(loss);
      else expect(rowsIn(path)).to.deep.equal(whole);
      openStore(path).close();
    }
  });

  it('fails, and changes nothing, if no simulation is whole', () => {
    for (const keptBytes of [0, 2 * PAGE_BYTES]) {
      copyOf('closed');
      truncateSync(path, keptBytes);
      const before = digestsIn(folder);
      expect(() => salvageStore(path)).to.throw(/no simulation in the store .* is whole, so it has been left as it is/);
      expect(digestsIn(folder)).to.deep.equal(before);
    }
  });

  for (const release of releases()) {
    it(`keeps all of a store of ${release.name} whose header is damaged`, () => {
      const salvaged = (damage) => {
        copyOf('closed');
        writeFileSync(path, release.unzipped('closed.db.gz'));
        damage();
        return salvageStore(path);
      };
      const { simulations } = salvaged(() => undefined);
      expect(salvaged(() => flipBit(path, 0)))
        .to.deep.include({ simulations, losses: [] })
        .and.have.property('setAsideIn');
    });
  }
});
