// Never regenerate a fixture: each stands for what users of that release have in their files and on their disks.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { EngineRun } from '../support/engine.js';
import { referenceResult } from '../support/reference.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import { correctedSince } from './corrected.js';
import { collisionsDigestOf, markOf, outcomeOfEngineRun, outcomeOfStoredRun, releases } from './observations.js';

function expectAsRecorded(outcome, recorded, label, reasonToDiffer) {
  if (reasonToDiffer) expect(outcome, `${label}, in which ${reasonToDiffer}`).to.not.deep.equal(recorded);
  else expect(outcome, label).to.deep.equal(recorded);
}

const isAboutPhysics = (warning) => warning.includes('physics version');

async function exportOf({ streamed }, simulation) {
  return Buffer.concat((await streamed('ExportRun', { simulation })).map(({ data }) => data)).toString();
}

/** Its whole past can be sampled and exported, and only a run that was wrong says that it differs. */
async function expectWholePast(cluster, simulation, sameAt) {
  const { retainedFrom, time, stateHash } = await cluster.state(simulation);
  const samples = await cluster.streamed('GetTrajectory', { simulation, rate: 20 });
  expect(samples.length, simulation).to.be.closeTo(20 * (time - retainedFrom) + 0.5, 0.51);
  const warned = samples.filter(({ warnings }) => warnings?.length);
  const firstDiffering = samples.find((sample) => sample.time > sameAt);
  expect(warned, simulation).to.deep.equal(firstDiffering ? [firstDiffering] : []);
  const result = replayRunFile(await exportOf(cluster, simulation));
  expect(result, simulation).to.include({ time, stateHash }).and.not.have.property('mismatch');
  expect(result.difference?.sameAt, simulation).to.equal(sameAt);
}

/** A master that was killed has left no checkpoint of the present, which is then computed anew. */
async function expectCorrected(cluster, { simulation, rewindTimes, outcome }, sameAt, ending) {
  const present = await cluster.state(simulation);
  const isAsRecorded = present.stateHash === outcome.present.stateHash;
  expect(present.time, simulation).to.equal(outcome.present.time);
  expect(present.warnings.some(isAboutPhysics), simulation).to.equal(!isAsRecorded);
  if (ending === 'closed') expect(markOf(present), simulation).to.deep.equal(outcome.present);
  for (const [index, time] of rewindTimes.entries()) {
    const [sample] = await cluster.streamed('GetTrajectory', { simulation, fromTime: time, toTime: time });
    const { state } = await cluster.call('Rewind', { simulation, time });
    expect(state, simulation).to.include({ time: outcome.rewound[index].time, stateHash: sample.stateHash });
    if (time <= sameAt) expect(markOf(state), simulation).to.deep.equal(outcome.rewound[index]);
    else expect(state.warnings.find(isAboutPhysics), simulation).to.contain(`between ${sameAt} s and`);
  }
}

for (const { name: release, linesOf, unzipped } of releases()) {
  const corrected = correctedSince(release);

  describe(`what release ${release} computed and stored`, () => {
    it('has the same bits in every reference case', async () => {
      const references = linesOf('references.jsonl');
      expect(references).to.have.length.of.at.least(30);
      for (const { name, mark, collisions } of references) {
        const result = await referenceResult(name);
        const outcome = [markOf(result), collisionsDigestOf(result.collisions)];
        expectAsRecorded(outcome, [mark, collisions], name, corrected.references[name]);
      }
    });

    it('has the same bits in every seeded scene, between ticks too', () => {
      const scenes = linesOf('scenes.jsonl.gz');
      expect(scenes).to.have.length.of.at.least(300);
      const differing = scenes.filter(
        ({ scenario, times, outcome }) =>
          !isDeepStrictEqual(outcomeOfEngineRun(EngineRun.start(scenario), times), outcome),
      );
      expect(differing.map(({ seed }) => seed)).to.have.members(Object.keys(corrected.seeds).map(Number));
    });

    it('goes on to the same bits from its snapshots in mid-tick', () => {
      const snapshots = linesOf('snapshots.jsonl.gz');
      expect(snapshots).to.have.length.of.at.least(50);
      for (const { seed, snapshot, present, times, outcome } of snapshots) {
        const run = new EngineRun(Simulation.restore(snapshot));
        expect(markOf(run.state()), `seed ${seed}`).to.deep.equal(present);
        const later = outcomeOfEngineRun(run, times);
        // What was wrong in a scene may lie before its snapshot, or after.
        if (corrected.seeds[seed]) expect(later.marks.at(-1).time).to.equal(outcome.marks.at(-1).time);
        else expect(later, `seed ${seed}`).to.deep.equal(outcome);
      }
    });

    it('has exports that replay, with every hash checked', () => {
      for (const { simulation, exported, outcome } of linesOf('stored-runs.jsonl.gz')) {
        const checkedCount = JSON.parse(exported).journal.filter(({ stateHash }) => stateHash).length;
        const { time, stateHash } = outcome.present;
        const result = replayRunFile(exported);
        const { sameAt } = corrected.storedRuns[simulation] ?? {};
        if (sameAt === undefined) expect(result, simulation).to.deep.equal({ time, stateHash, checkedCount });
        else
          expect(result, simulation)
            .to.nested.include({ time, 'difference.sameAt': sameAt })
            .and.not.have.property('mismatch');
      }
    });

    for (const [ending, suffixes] of Object.entries({ closed: ['db'], killed: ['db', 'db-wal'] })) {
      it(`opens whole, is sampled and exported, goes on and rewinds, from a store whose master was ${ending}`, async () => {
        const directory = mkdtempSync(join(tmpdir(), 'released-'));
        for (const suffix of suffixes)
          writeFileSync(join(directory, `pendulum.${suffix}`), unzipped(`${ending}.${suffix}.gz`));
        const store = openStore(join(directory, 'pendulum.db'));
        const cluster = await virtualCluster(undefined, { store });
        try {
          for (const run of linesOf('stored-runs.jsonl.gz')) {
            const { simulation, rewindTimes, outcome } = run;
            const { sameAt } = corrected.storedRuns[simulation] ?? {};
            if (ending === 'closed' || sameAt !== undefined) await expectWholePast(cluster, simulation, sameAt);
            if (sameAt !== undefined) await expectCorrected(cluster, run, sameAt, ending);
            else {
              expect(await outcomeOfStoredRun(cluster, simulation, rewindTimes), simulation).to.deep.equal(outcome);
              expect((await cluster.state(simulation)).warnings.filter(isAboutPhysics), simulation).to.deep.equal([]);
            }
          }
        } finally {
          cluster.master.close();
          store.close();
          rmSync(directory, { recursive: true });
        }
      });
    }
  });
}
