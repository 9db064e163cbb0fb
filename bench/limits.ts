// The worst requests that the limits let through or refuse, on a real cluster: what each costs the master, and how long
// a client of another simulation is kept waiting. Names given as arguments choose among the cases.
import { setTimeout as delay } from 'node:timers/promises';
import pidusage from 'pidusage';
import { connectMaster } from '../src/cluster/client/master-client.js';
import { openChannel } from '../src/cluster/rpc/client/channel.js';
import { simulationService } from '../src/cluster/rpc/protos.js';
import { startCluster } from '../test/support/cluster.js';

const cluster = await startCluster();
const master = connectMaster(cluster.masterAddress);
const channel = openChannel(cluster.masterAddress);
const simulation = 'heavy';
const call = (method, request = {}) => master.call(method, { simulation, ...request });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const row = (count, fields = {}) => many(count, (index) => ({ pivotX: 50 * index, angle: 0.1, ...fields }));
const pushes = (count, timeOf) => many(count, (index) => ({ time: timeOf(index), push: { pendulum: 0, angle: 1e-6 } }));
const polygon = many(64, (index) => ({ x: 2 * Math.cos(index / 10.2), y: 2 * Math.sin(index / 10.2) }));

async function run(scenario, seconds = 0.1) {
  await call('LoadScenario', { scenario: { onCollision: 'bounce', maxTime: 0, ...scenario } });
  await call('Start', { manual: true });
  await call('AdvanceTime', { seconds });
}

function sendBytes(bytes) {
  const { path } = simulationService.methods.AddEvents;
  const asIs = (message) => message;
  return new Promise((resolve, reject) =>
    channel.makeUnaryRequest(path, asIs, asIs, bytes, (error) => (error ? reject(error) : resolve(undefined))),
  );
}

async function watchers(count) {
  await call('LoadScenario', { scenario: { pendulums: row(2_000) } });
  await call('Start');
  // The frames stay undecoded, so that this process is not what keeps its own probe waiting.
  const { path, requestSerialize } = simulationService.methods.WatchState;
  const streams = many(count, () =>
    channel
      .makeServerStreamRequest(path, requestSerialize, () => ({}), { simulation, rate: 240 })
      .on('error', () => undefined)
      .resume(),
  );
  await delay(5000);
  for (const stream of streams) stream.cancel();
}

const CASES = {
  '100,000 pendulums and 100,000 events': () => run({ pendulums: row(100_000), events: pushes(100_000, (i) => 1 + i) }),
  '200,000 pendulums and 500,000 events': () => run({ pendulums: row(200_000), events: pushes(500_000, (i) => 1 + i) }),
  '500,000 events at one instant': () => run({ pendulums: row(1), events: pushes(500_000, () => 0.05) }),
  '1,000,000 vertices': () => run({ defaults: { vertices: polygon }, pendulums: row(15_625) }),
  '1,000 watchers of 2,000 pendulums': () => watchers(1000),
  'a rewind of 100,000 pendulums': async () => {
    await run({ pendulums: row(100_000) }, 4);
    await call('Rewind', { time: 3.9 });
  },
  'the highest total speed': () =>
    run({ onCollision: 'pass-through', pendulums: row(990, { angularVelocity: 1e4 }) }, 0.5),
  '5,000 at the highest speed': () => run({ pendulums: row(5000, { angularVelocity: 1e4 }) }),
  '200,000 on one spot': () => run({ pendulums: row(200_000, { pivotX: 0 }) }),
  '60 on one spot': () => run({ pendulums: row(60, { pivotX: 0 }) }),
  'a row of 5,000 that overlap': () => run({ pendulums: many(5000, (index) => ({ pivotX: 3 * index })) }),
  'two that graze at 10,000 rad/s': () =>
    run({ pendulums: many(2, (index) => ({ pivotY: 0, length: 1e5 + 4.001 * index, angularVelocity: 1e4 })) }),
  '64 MiB of empty events': () => sendBytes(Buffer.alloc(2 ** 26, Buffer.from([0x1a, 0]))),
  '2,500,000 empty events': () => sendBytes(Buffer.alloc(5e6, Buffer.from([0x1a, 0]))),
  '500,000 faulty events': () =>
    call('AddEvents', { events: many(500_000, () => ({ time: -1, push: { angle: NaN } })) }),
};

async function measure(work) {
  const pid = await cluster.pidOf('pendulum-master');
  const before = await pidusage(pid);
  const probe = { isOver: false, longestMs: 0 };
  const probing = (async () => {
    while (!probe.isOver) {
      const startMs = performance.now();
      await master.call('GetState', {});
      probe.longestMs = Math.max(probe.longestMs, performance.now() - startMs);
      await delay(20);
    }
  })();
  const outcome = await work().then(
    () => 'done',
    (error) => error.message.slice(0, 70),
  );
  probe.isOver = true;
  await probing;
  const after = await pidusage(pid);
  const seconds = (ms) => (ms / 1000).toFixed(1);
  return `master CPU ${seconds(after.ctime - before.ctime)} s, longest wait ${seconds(probe.longestMs)} s, ${Math.round(after.memory / 2 ** 20)} MiB: ${outcome}`;
}

try {
  const wanted = process.argv.slice(2);
  for (const [name, work] of Object.entries(CASES)) {
    if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
    await call('CreateSimulation');
    console.log(`${name}: ${await measure(work)}`);
    await call('DeleteSimulation');
  }
  console.log(
    'restarts:',
    Object.values(await cluster.apps()).reduce((sum, { restarts }) => sum + restarts, 0),
  );
} finally {
  pidusage.clear();
  channel.close();
  master.close();
  await cluster.stop();
}
