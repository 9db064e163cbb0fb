import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { median, repeated, reportTarget, rounded } from '../figures.js';
import { SCENES } from './scenes.js';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const PEERS = ['peers/box2d', 'peers/rapier', 'peers/planck'];
const nameOf = (contender) => contender.split('/')[1];

async function runWorker({ env }, contender, scene, count) {
  const parameters = ['--expose-gc', '--import=tsx', 'bench/rows/worker.ts', contender, scene, String(count)];
  return JSON.parse((await promisify(execFile)(process.execPath, parameters, { env })).stdout);
}

/** Each entry is a contender, a scene and a count. They take turns, and each figure is its median. */
async function compare(cluster, entries) {
  const rounds = await repeated(ROUNDS, () => repeated(entries.length, (at) => runWorker(cluster, ...entries[at])));
  const results = entries.map(([contender, , count], at) => {
    const of = (figure) => rounds.map((round) => round[at][figure]);
    return { contender, count, tickMs: median(of('tickMs')), bytes: median(of('bytes')), of };
  });
  console.table(
    results.map(({ contender, count, tickMs, of }) => ({
      contender: nameOf(contender),
      pendulums: count,
      'µs a tick': rounded(1000 * tickMs),
      range: `${rounded(1000 * Math.min(...of('tickMs')))} to ${rounded(1000 * Math.max(...of('tickMs')))}`,
      'change of energy': (median(of('energyShare')) - 1).toExponential(0),
    })),
  );
  return results;
}

export async function benchAccuracy() {
  const { scenario, expect } = JSON.parse(readFileSync('test/reference/swing-60s.json', 'utf8'));
  for (const contender of ['rows/library', ...PEERS]) {
    const { create } = await import(`../${contender}.js`);
    const world = create([{ ...SCENES.row(1)[0], ...scenario.pendulums[0] }]);
    world.advance(60 * scenario.maxTime);
    const error = Math.abs(world.swings()[0].angle - expect.pendulums[0].angle);
    console.log(`${nameOf(contender)}: ${error.toExponential(1)} rad from the closed form after ${scenario.maxTime} s`);
  }
}

export async function benchRows(cluster) {
  for (const [count, ofLibrary, ofRun] of [
    [5, 1, 1],
    [1_000, 4, 3],
    [10_000, 5, 3],
  ]) {
    const ours = ['rows/library', 'rows/run', ...(count === 10_000 ? ['rows/cluster'] : [])];
    const results = await compare(
      cluster,
      [...ours, ...PEERS].map((contender) => [contender, 'row', count]),
    );
    const [libraryMs, runMs, clusterMs] = results.slice(0, ours.length).map(({ tickMs }) => tickMs);
    const peerMs = Math.min(...results.slice(ours.length).map(({ tickMs }) => tickMs));
    reportTarget(`row of ${count}, the library's speed over the fastest peer's`, peerMs / libraryMs, {
      atLeast: ofLibrary,
    });
    reportTarget(`row of ${count}, the same for a run, which measures swings`, peerMs / runMs, { atLeast: ofRun });
    if (clusterMs)
      reportTarget(`row of ${count}, the cluster's time over the library's`, clusterMs / libraryMs, { atMost: 2.5 });
  }
  await expectOneHash(cluster);
}

async function expectOneHash({ env }) {
  Object.assign(process.env, env);
  const hashes = new Set();
  for (const contender of ['library', 'master', 'cluster']) {
    const world = await (await import(`./${contender}.js`)).create(SCENES.row(10_000));
    await world.advance(300);
    hashes.add(await world.hash());
    await world.close?.();
  }
  if (hashes.size > 1) throw new Error(`the row of 10000 has different hashes: ${[...hashes].join(', ')}`);
  console.log(
    `After 300 ticks the row of 10000 has hash ${[...hashes][0]} in the library, under a master in memory and on the cluster.`,
  );
}

export async function benchGrowth(cluster) {
  for (const [contender, mostBytes] of [
    ['rows/library', 1_000],
    ['rows/run', 1_200],
  ]) {
    const [small, large] = await compare(
      cluster,
      [10_000, 100_000].map((count) => [contender, 'row', count]),
    );
    reportTarget('time for 100000 over 10000', large.tickMs / small.tickMs, { atMost: 12 });
    reportTarget('memory for 100000 over 10000', large.bytes / small.bytes, { atMost: 12 });
    reportTarget('bytes a pendulum, of 100000', large.bytes / large.count, { atMost: mostBytes });
  }
}

export async function benchFreeFlight(cluster) {
  const [exact, euler] = await compare(
    cluster,
    ['library', 'euler'].map((name) => [`rows/${name}`, 'free', 1_000]),
  );
  reportTarget("1000 in free flight, the library's time over a bare Euler loop's", exact.tickMs / euler.tickMs, {
    atMost: 1.5,
  });
  const [library, run, onCluster] = await compare(
    cluster,
    ['library', 'run', 'cluster'].map((name) => [`rows/${name}`, 'apart', 5]),
  );
  reportTarget("the cluster's time over a run's", onCluster.tickMs / run.tickMs, { atMost: 3 });
  reportTarget("the cluster's time over the library's", onCluster.tickMs / library.tickMs, { atMost: 3 });
}
