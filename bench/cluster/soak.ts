// Twenty minutes of collisions, stops, and watchers and simulations that come and go, with a line of figures a minute.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import pidusage from 'pidusage';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { median, reportTarget } from '../figures.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';

const MINUTES = 20;
const STOPPING = { ...scenarioOf(SCENES.row(5)), onCollision: 'stop-and-resume', pauseSeconds: 0 };
const megabytes = (bytes) => Math.round(bytes / 1e5) / 10;

function megabytesIn(folder) {
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
  return megabytes(sizes.reduce((sum, size) => sum + size, 0));
}

async function visit({ masterAddress, env }) {
  const visitor = connectMaster(masterAddress);
  const signal = AbortSignal.timeout(1_000);
  const watch = async (method, request) => {
    for await (const update of visitor.watch(method, request, signal)) void update;
  };
  const watchOverHttp = () =>
    fetch(`http://127.0.0.1:${env.PENDULUM_HTTP_PORT}/state`).then((response) => response.json());
  await visitor.call('CreateSimulation', { simulation: 'visitor', scenario: STOPPING });
  await visitor.call('Start', { simulation: 'visitor', timeScale: 10 });
  await Promise.all([
    watch('WatchState', { simulation: 'large', rate: 10, filter: { limit: 100 } }),
    watch('WatchState', { simulation: 'visitor', rate: 60 }),
    watch('WatchCollisions', { simulation: 'stopping' }),
    watchOverHttp(),
  ]);
  await visitor.call('DeleteSimulation', { simulation: 'visitor' });
  visitor.close();
}

export async function benchSoak(cluster) {
  const master = connectMaster(cluster.masterAddress);
  for (const [simulation, scenario, timeScale] of [
    ['large', scenarioOf(SCENES.row(10_000)), 1],
    ['stopping', STOPPING, 10],
  ]) {
    await master.call('CreateSimulation', { simulation, scenario });
    await master.call('Start', { simulation, timeScale });
  }
  const apps = await cluster.apps();
  const memoryOf = async (pattern) => {
    const pids = Object.entries(apps).flatMap(([name, { pid }]) => (pattern.test(name) ? pid : []));
    return megabytes(Object.values(await pidusage(pids)).reduce((sum, { memory }) => sum + memory, 0));
  };
  const samples = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    for (const endMs = performance.now() + 60_000; performance.now() < endMs; await delay(10)) await visit(cluster);
    const { state } = await master.call('GetState', { simulation: 'large', filter: { limit: 0 } });
    samples.push({
      minute,
      collisions: state.collisionCount,
      masterMB: await memoryOf(/-master$/),
      instancesMB: await memoryOf(/-\d+$/),
      brokerMB: await memoryOf(/-broker$/),
      gatewayMB: await memoryOf(/-gateway$/),
      storeMB: megabytesIn(join(cluster.settings.home, 'store')),
      logsMB: megabytesIn(join(cluster.settings.home, 'logs')),
    });
    console.log(JSON.stringify(samples.at(-1)));
  }
  for (const simulation of ['large', 'stopping']) await master.call('DeleteSimulation', { simulation });
  master.close();
  pidusage.clear();
  for (const figure of ['masterMB', 'instancesMB', 'brokerMB', 'gatewayMB', 'storeMB']) {
    const level = (from, to) => median(samples.slice(from, to).map((sample) => sample[figure]));
    reportTarget(`${figure}, minutes 16 to 20 over 11 to 15`, level(15, 20) / level(10, 15), { atMost: 1.1 });
  }
}
