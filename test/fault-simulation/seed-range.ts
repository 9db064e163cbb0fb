import { expect } from 'chai';
import { runSeed } from './run-seed.js';

const MOST_MS_PER_SEED = 1_000;
const MOST_FAILURES_SHOWN = 5;

/** Too few seeds need not meet every kind. */
const LEAST_SEEDS_FOR_COUNTS = 100;
const LEAST_COUNTS_PER_SEED = {
  lost: 2,
  duplicated: 2,
  reordered: 2,
  retries: 1,
  stops: 0.5,
  moves: 0.05,
  'broken streams': 0.1,
  'broker outages': 0.1,
  'instance crashes': 0.1,
  'instance freezes': 0.1,
  'master freezes': 0.1,
  'master crashes between commits': 0.2,
  'master crashes just before a commit': 0.2,
  'master crashes just after a commit': 0.2,
  'master crashes while stopping': 0.05,
  'master crashes while stopped': 0.01,
  'master crashes while restarting': 0.05,
  'unstored stops': 0.02,
  overlaps: 0.2,
  handovers: 0.1,
  'workers held up': 0.1,
  'worker deaths': 0.1,
  'recoveries checked': 0.5,
  'full disks': 0.1,
  'simulations abandoned': 0.1,
  'holds seen': 0.2,
  'stale releases': 0.1,
  'emergency stops with no master': 0.1,
  'emergency stops with a frozen master': 0.03,
};

export function itSurvivesSeeds(range) {
  const [firstSeed, lastSeed = firstSeed] = range.split('-').map(Number);
  const seedCount = lastSeed - firstSeed + 1;
  it(`gives the undisturbed result for seeds ${firstSeed} to ${lastSeed}`, async function () {
    expect(seedCount, 'SEEDS must be a number, or a range such as 0-9999').to.be.at.least(1);
    this.timeout(this.timeout() + seedCount * MOST_MS_PER_SEED);
    const totals = {};
    const failures = [];
    for (let seed = firstSeed; seed <= lastSeed; seed++) {
      const { trace, error } = await runSeed(seed);
      if (seedCount === 1) console.log(trace.lines().join('\n'));
      if (error) failures.push({ seed, error });
      for (const [kind, count] of Object.entries(trace.counts)) totals[kind] = (totals[kind] ?? 0) + count;
      // Virtual time never turns the event loop, on which the timeout and the freeing of native memory depend.
      await new Promise(setImmediate);
    }
    if (process.env.SEEDS) console.log(`${seedCount - failures.length} of ${seedCount} seeds passed`, totals);

    const reports = failures
      .slice(0, MOST_FAILURES_SHOWN)
      .map(({ seed, error }) => `Replay with SEEDS=${seed} npx mocha test/fault-simulation/seeds.test.ts\n${error}`);
    if (failures.length > 0) expect.fail([`failed: ${failures.map(({ seed }) => seed)}`, ...reports].join('\n\n'));
    if (seedCount < LEAST_SEEDS_FOR_COUNTS) return;
    for (const [kind, least] of Object.entries(LEAST_COUNTS_PER_SEED))
      expect(totals[kind] ?? 0, kind).to.be.at.least(least * seedCount);
  });
}
