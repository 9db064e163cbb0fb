// SEEDS=17 replays one seed and prints its trace; SEEDS=0-9999 runs a range.
import { expect } from 'chai';
import { runSeed } from './run-seed.js';
import { itSurvivesSeeds } from './seed-range.js';

describe('a cluster under seeded faults', () => {
  itSurvivesSeeds(process.env.SEEDS ?? '0-99');

  it('does the same again for the same seed, and something else for another', async () => {
    const linesOf = async (seed) => (await runSeed(seed)).trace.lines();
    const first = await linesOf(1);
    expect(await linesOf(2)).to.not.deep.equal(first);
    expect(await linesOf(1)).to.deep.equal(first);
  });

  it('is caught out if its broker forgets the stops that it acknowledged', async () => {
    const forgetStops = ({ broker }) => (broker.keptNotes.set = () => undefined);
    const messages = [];
    for (let seed = 0; seed < 20; seed++) messages.push((await runSeed(seed, forgetStops)).error?.message);
    expect(messages.join()).to.match(/an acknowledged emergency stop does not hold/);
  });

  it('is caught out if a release restarts the devices', async () => {
    const startOnRelease = ({ master }) => {
      const { holds } = master.coordinator.parts;
      const release = holds.release.bind(holds);
      holds.release = (simulation, stopId) => release(simulation, stopId) ?? holds.restart(simulation);
    };
    let message;
    for (let seed = 0; seed < 40 && !message; seed++) message = (await runSeed(seed, startOnRelease)).error?.message;
    expect(message).to.match(/were restarted after the emergency stop .*, with no start/);
  });

  it('is caught out if its store drops the commits of steps', async () => {
    const dropSteps = (cluster) => {
      cluster.aroundCommit = (commit, { receipts }) => receipts.some(({ method }) => method === 'StepOnce') || commit();
    };
    const messages = [];
    for (let seed = 0; seed < 20; seed++) messages.push((await runSeed(seed, dropSteps)).error?.message);
    expect(messages.join()).to.match(/was acknowledged at .* but the next master/);
  });
});
