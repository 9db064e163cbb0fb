import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { withSimulation } from '../cluster/simulation.js';
import { median, mediansInTurn, millisecondsOf, repeated, reportTarget, rounded } from '../figures.js';
import { create } from './library.js';
import { scenarioOf } from './scenes.js';

export const ROUNDS = Number(process.env.ROUNDS ?? 3);
export const [LIBRARY, MUJOCO] = ['mechanisms/library', 'peers/mujoco'];

async function runWorker(contender, scene, count) {
  const parameters = ['--expose-gc', '--import=tsx', 'bench/mechanisms/worker.ts', contender, scene, String(count)];
  return JSON.parse((await promisify(execFile)(process.execPath, parameters)).stdout);
}

/** Each entry is a contender, a scene and a count. They take turns, and each figure is its median. */
export async function compare(...entries) {
  const rounds = await repeated(ROUNDS, () => repeated(entries.length, (at) => runWorker(...entries[at])));
  return entries.map((entry, at) => {
    const [tickUs, bytes] = ['tickUs', 'bytes'].map((figure) => median(rounds.map((round) => round[at][figure])));
    console.log(`${entry.join(', ')}: ${rounded(tickUs)} µs of processor time a tick`);
    return { tickUs, bytes };
  });
}

async function errorRadOf(contender, scene) {
  const { scenario, expect } = JSON.parse(readFileSync(`test/reference/${scene}.json`, 'utf8'));
  const world = (await import(`../${contender}.js`)).create(scene, 1);
  world.advance(60 * scenario.maxTime);
  const errorRad = Math.max(...world.angles().map((angle, id) => Math.abs(angle - expect.pendulums[id].angle)));
  world.close?.();
  console.log(`${contender}, ${scene}: ${errorRad.toExponential(1)} rad off after ${scenario.maxTime} s`);
  return errorRad;
}

async function benchOnCluster(cluster) {
  const [count, ticks] = [10_000, 60];
  const world = create('link-double', count);
  await withSimulation(cluster, scenarioOf('link-double', count), async (call) => {
    const [libraryMs, clusterMs] = await mediansInTurn(ROUNDS, [
      () => millisecondsOf(() => world.advance(ticks)),
      () => millisecondsOf(() => call('AdvanceTime', { seconds: ticks / 60, filter: { limit: 0 } })),
    ]);
    const { state } = await call('GetState', { filter: { limit: 0 } });
    if (state.stateHash !== world.hash()) throw new Error('the cluster and the library have different hashes');
    const [library, onCluster] = [libraryMs, clusterMs].map((ms) => rounded(ms / ticks));
    console.log(`${count} double pendulums, ms of wall time a tick: library ${library}, cluster ${onCluster}`);
  });
}

export async function benchMechanisms(cluster) {
  for (const scene of ['link-double', 'cart-pole']) {
    await errorRadOf(MUJOCO, scene);
    reportTarget(`${scene}, the library's error in rad`, await errorRadOf(LIBRARY, scene), { atMost: 1e-9 });
  }
  for (const [scene, count, atLeast] of [
    ['link-double', 1, 2],
    ['link-double', 1_000, 4],
    ['cart-pole', 1_000, 4],
  ]) {
    const [ours, peer] = await compare([LIBRARY, scene, count], [MUJOCO, scene, count]);
    reportTarget(`${count} of ${scene}, the library's speed over MuJoCo's`, peer.tickUs / ours.tickUs, { atLeast });
  }
  const [small, large] = await compare([LIBRARY, 'springs', 100], [LIBRARY, 'springs', 1_000]);
  console.log(`springs: ${rounded(large.bytes / 1_000)} bytes a pendulum`);
  reportTarget('springs, time for 1000 over 100', large.tickUs / small.tickUs, { atMost: 12 });
  reportTarget('springs, memory for 1000 over 100', large.bytes / small.bytes, { atMost: 12 });
  await benchOnCluster(cluster);
}
