// SEEDS=0-999 runs more seeds.
import { expect } from 'chai';
import { hashInLibrary, RIG, statefulController } from '../support/control-loop.js';
import { seededRandom } from '../support/random.js';
import { FaultyCluster } from './faulty-cluster.js';
import { RetryingClient } from './retrying-client.js';
import { Saboteur } from './saboteur.js';

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.SEEDS ?? '0-11').split('-').map(Number);
const RECONNECT_MS = 50;

/** Keeps a stream open to whichever master there is. Returns the samples that it has heard. */
function keepControlling(cluster) {
  const { clock, network } = cluster;
  const [controller, heard] = [statefulController(), []];
  const serve = async ({ process, coordinator }) => {
    const session = coordinator.control({}, new AbortController().signal);
    for await (const sample of session.samples) {
      if (!process.isAlive) return;
      heard.push(sample);
      const command = controller(sample);
      process.after(network.delayMs(), () => void session.give(command).catch(() => undefined));
    }
  };
  void (async () => {
    for (; ; await new Promise((wake) => clock.after(RECONNECT_MS, wake))) {
      const { master } = cluster;
      if (!master.process.isRunning) continue;
      await new Promise((end) => (master.process.onExit(end), serve(master).then(end, end)));
    }
  })();
  return heard;
}

describe('a controller in lockstep, under seeded faults', () => {
  for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) {
    it(`hears no sample change or go back, and gets the library's hash (seed ${seed})`, async () => {
      const random = seededRandom(seed);
      const onCollision = random.pick(['bounce', 'stop-and-resume', 'stop-and-reset']);
      const pendulums = [{ ...RIG.pendulums[0], pivotX: 0, angle: -0.5 }, RIG.pendulums[1], { pivotX: 5 }];
      const scenario = { ...RIG, maxTime: 0.6, onCollision, pendulums };
      const cluster = new FaultyCluster({ instanceCount: 2, random, checkpointEveryMs: random.pick([20, 10_000]) });
      try {
        const client = new RetryingClient(cluster, random, 0.15);
        const send = (method, request) => cluster.clock.resultOf(client.send(method, request), 900_000);
        await send('LoadScenario', { scenario });
        await send('Start', { manual: true });
        const heard = keepControlling(cluster);
        new Saboteur(cluster, client, random, true);
        const { state } = await send('SetTime', { time: scenario.maxTime });
        expect(cluster.violations).to.deep.equal([]);
        expect(state.collisionCount).to.be.above(0);
        expect(state.stateHash).to.equal(hashInLibrary(scenario));
        heard.slice(1).forEach((sample, index) => {
          if (sample.sample !== heard[index].sample + 1) expect(sample).to.deep.equal(heard[index]);
        });
      } finally {
        cluster.close();
      }
    });
  }
});
