import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { connectMaster } from '../../dist/client/master-client.js';
import { median, millisecondsOf, quantile, repeated, reportTarget, rounded } from '../figures.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';

const READS = 3_000;
const READ_GAP_MS = 10;

/** Fifty durable rows of five in real time, over a span that takes in several checkpoints of each. */
export async function benchMany({ masterAddress }) {
  const [master, watchers] = [connectMaster(masterAddress), connectMaster(masterAddress)];
  const names = Array.from({ length: 50 }, (_, index) => `many-${index}`);
  const watching = new AbortController();
  setMaxListeners(0, watching.signal);
  const sightings = await repeated(names.length, async (index) => {
    const simulation = names[index];
    await master.call('CreateSimulation', { simulation, scenario: scenarioOf(SCENES.row(5)) });
    await master.call('Start', { simulation });
    const seen = [];
    const watch = async () => {
      for await (const { state } of watchers.watch('WatchState', { simulation, rate: 10 }, watching.signal))
        seen.push({ seconds: state.time, wallSeconds: performance.now() / 1000 });
    };
    void watch();
    return seen;
  });

  const readsMs = await repeated(READS, async (index) => {
    await delay(READ_GAP_MS);
    return millisecondsOf(() => master.call('GetState', { simulation: names[index % names.length] }));
  });
  watching.abort();
  for (const simulation of names) await master.call('DeleteSimulation', { simulation });
  master.close();
  watchers.close();

  const perWallSecond = (seen, amount) => amount / (seen.at(-1).wallSeconds - seen[0].wallSeconds);
  const scales = sightings.map((seen) => perWallSecond(seen, seen.at(-1).seconds - seen[0].seconds));
  const updatesHz = Math.min(...sightings.map((seen) => perWallSecond(seen, seen.length - 1)));
  console.log(
    `Watchers got at least ${rounded(updatesHz)} updates a second. GetState's median is ${rounded(median(readsMs))} ms.`,
  );
  // Each end of the span is seen up to a tick late.
  reportTarget('the slowest time scale', Math.min(...scales), { atLeast: 0.999 });
  reportTarget("GetState's p99 in ms", quantile(readsMs, 0.99), { atMost: 1000 / 60 });
}
