// Never regenerate a fixture: each stands for what users of that release have in their files and on their disks.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { replayRunFile } from '../../src/coordinator/history/run-file.js';
import { Simulation } from '../../src/engine/simulation.js';
import { openStore } from '../../src/store/sqlite-store.js';
import { EngineRun } from '../support/engine.js';
import { referenceCase, runInProcess } from '../support/reference.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import { collisionsDigestOf, markOf, outcomeOfEngineRun, outcomeOfStoredRun, releases } from './observations.js';

for (const { name: release, linesOf, unzipped } of releases()) {
  describe(`what release ${release} computed and stored`, () => {
    it('has the same bits in every reference case', async () => {
      const references = linesOf('references.jsonl');
      expect(references).to.have.length.of.at.least(30);
      for (const { name, mark, collisions } of references) {
        const result = await runInProcess(referenceCase(name).scenario);
        expect([markOf(result), collisionsDigestOf(result.collisions)], name).to.deep.equal([mark, collisions]);
      }
    });

    it('has the same bits in every seeded scene, between ticks too', () => {
      const scenes = linesOf('scenes.jsonl.gz');
      expect(scenes).to.have.length.of.at.least(300);
      for (const { seed, scenario, times, outcome } of scenes)
        expect(outcomeOfEngineRun(EngineRun.start(scenario), times), `seed ${seed}`).to.deep.equal(outcome);
    });

    it('goes on to the same bits from its snapshots in mid-tick', () => {
      const snapshots = linesOf('snapshots.jsonl.gz');
      expect(snapshots).to.have.length.of.at.least(50);
      for (const { seed, snapshot, present, times, outcome } of snapshots) {
        const run = new EngineRun(Simulation.restore(snapshot));
        expect(markOf(run.state()), `seed ${seed}`).to.deep.equal(present);
        expect(outcomeOfEngineRun(run, times), `seed ${seed}`).to.deep.equal(outcome);
      }
    });

    it('has exports that replay, with every hash checked', () => {
      for (const { simulation, exported, outcome } of linesOf('stored-runs.jsonl.gz')) {
        const checkedCount = JSON.parse(exported).journal.filter(({ stateHash }) => stateHash).length;
        const { time, stateHash } = outcome.present;
        expect(replayRunFile(exported), simulation).to.deep.equal({ time, stateHash, checkedCount });
      }
    });

    for (const [ending, suffixes] of Object.entries({ closed: ['db'], killed: ['db', 'db-wal'] })) {
      it(`opens whole, goes on and rewinds, from a store whose master was ${ending}`, async () => {
        const directory = mkdtempSync(join(tmpdir(), 'released-'));
        for (const suffix of suffixes)
          writeFileSync(join(directory, `pendulum.${suffix}`), unzipped(`${ending}.${suffix}.gz`));
        const store = openStore(join(directory, 'pendulum.db'));
        const cluster = await virtualCluster(undefined, { store });
        try {
          for (const { simulation, rewindTimes, outcome } of linesOf('stored-runs.jsonl.gz'))
            expect(await outcomeOfStoredRun(cluster, simulation, rewindTimes), simulation).to.deep.equal(outcome);
        } finally {
          cluster.master.close();
          store.close();
          rmSync(directory, { recursive: true });
        }
      });
    }
  });
}
