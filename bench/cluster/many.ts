import { once, setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { median, quantile, repeated, reportTarget, rounded } from '../figures.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';

const WARM_MS = 3_000;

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

  await delay(WARM_MS);
  for (const seen of sightings) seen.length = 0;
  const reader = new Worker(new URL('reader.js', import.meta.url), { workerData: { masterAddress, names } });
  const [readsMs] = await once(reader, 'message');
  watching.abort();
  for (const simulation of names) await master.call('DeleteSimulation', { simulation });
  master.close();
  watchers.close();

  const perWallSecond = (seen, amount) => amount / (seen.at(-1).wallSeconds - seen[0].wallSeconds);
  // Any one state may be seen late, so each end of the span is the median of three seconds.
  const middleOf = (seen, figure) => median(seen.map(figure));
  const scales = sightings.map((seen) => {
    const rise = (figure) => middleOf(seen.slice(-30), figure) - middleOf(seen.slice(0, 30), figure);
    return 1 - rise(({ seconds, wallSeconds }) => wallSeconds - seconds) / rise(({ wallSeconds }) => wallSeconds);
  });
  const updatesHz = Math.min(...sightings.map((seen) => perWallSecond(seen, seen.length - 1)));
  console.log(
    `Watchers got at least ${rounded(updatesHz)} updates a second. GetState's median is ${rounded(median(readsMs))} ms.`,
  );
  reportTarget('the slowest time scale', Math.min(...scales), { atLeast: 0.999 });
  reportTarget("GetState's p99 in ms", quantile(readsMs, 0.99), { atMost: 1000 / 60 });
}
