// Where a tick of the row of 10,000 goes. The work of the master and of the instances is timed in one process, where
// the same windows pass without a wire; what their processes use beyond that on the cluster is the wire's.
import pidusage from 'pidusage';
import { Portion } from '../../dist/cluster/daemons/instance/core/owned-mechanisms.js';
import { median, millisecondsOf, repeated, rounded } from '../figures.js';
import { create } from '../rows/master.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';
import { withSimulation } from './simulation.js';

const TICKS = 1_200;
const ROUNDS = 5;
const pendulums = SCENES.row(10_000);

async function inOneProcess() {
  let instanceMs = 0;
  const { commit, fly } = Portion.prototype;
  const timed = (method) =>
    function (argument) {
      const startMs = performance.now();
      const result = method.call(this, argument);
      instanceMs += performance.now() - startMs;
      return result;
    };
  Object.assign(Portion.prototype, { commit: timed(commit), fly: timed(fly) });
  const world = await create(pendulums);
  const rounds = await repeated(ROUNDS, async () => {
    instanceMs = 0;
    const totalMs = await millisecondsOf(() => world.advance(TICKS));
    return { masterWork: totalMs - instanceMs, instanceWork: instanceMs };
  });
  await world.close();
  Object.assign(Portion.prototype, { commit, fly });
  return rounds;
}

async function onCluster(cluster) {
  const apps = await cluster.apps();
  const cpuMs = async (pattern) => {
    const pids = Object.entries(apps).flatMap(([name, { pid }]) => (pattern.test(name) ? pid : []));
    return Object.values(await pidusage(pids)).reduce((sum, { ctime }) => sum + ctime, 0);
  };
  return withSimulation(cluster, scenarioOf(pendulums), (call) =>
    repeated(ROUNDS, async () => {
      const before = [await cpuMs(/-master$/), await cpuMs(/-\d+$/)];
      const wall = await millisecondsOf(() => call('AdvanceTime', { seconds: TICKS / 60, filter: { limit: 0 } }));
      return { wall, master: (await cpuMs(/-master$/)) - before[0], instances: (await cpuMs(/-\d+$/)) - before[1] };
    }),
  );
}

export async function benchSplit(cluster) {
  const perTick = (rounds) =>
    Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key])) / TICKS]));
  const { masterWork, instanceWork } = perTick(await inOneProcess());
  const { wall, master, instances } = perTick(await onCluster(cluster));
  pidusage.clear();
  console.table({
    "the master's own work": { 'ms a tick': rounded(masterWork) },
    "the master's end of the wire": { 'ms a tick': rounded(master - masterWork) },
    "the five instances' flights": { 'ms a tick': rounded(instanceWork) },
    'their ends of the wire': { 'ms a tick': rounded(instances - instanceWork) },
    'wall time': { 'ms a tick': rounded(wall) },
  });
}
