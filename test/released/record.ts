// Pins a release: `npx tsx test/released/record.ts NAME`, on that release's commit. It never overwrites one.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { LOCAL_FLIGHTS } from '../../src/core/dynamics/begin-and-finish-tick.js';
import { COLLISION_POLICIES } from '../../src/core/model/scenario.js';
import { compareInstants, instantOf } from '../../src/core/basics/time.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { manualCommands, randomScenario } from '../fault-simulation/workload.js';
import { RIG } from '../support/control-loop.js';
import { EngineRun } from '../support/engine.js';
import { amongObstacles, randomMechanism } from '../support/random-mechanisms.js';
import { randomScene } from '../support/random-scenes.js';
import { seededRandom } from '../support/random.js';
import { referenceCases, runInProcess } from '../support/reference.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import {
  collisionsDigestOf,
  markOf,
  outcomeOfEngineRun,
  outcomeOfStoredRun,
  RELEASES_DIRECTORY,
} from './observations.js';

const LONE_SCENE_COUNT = 60;
const MECHANISM_COUNT = 360;
const SCENES_PER_SNAPSHOT = 6;
const STORED_RUN_COUNT = 16;
const STORED_MECHANISM_COUNT = 8;
const END_SECONDS = 2;

/** In round numbers, where contacts are degenerate, and with instruments. Each is stored after a run to its `maxTime`. */
const STORED_BY_NAME = {
  grazing: {
    maxTime: 5,
    onCollision: 'bounce',
    pendulums: [{ angle: 0.5 }],
    obstacles: [{ vertices: [-100, 100].map((x) => ({ x, y: -2 })) }],
  },
  'dead-centre': {
    maxTime: 1.2,
    restitution: 0,
    onCollision: 'bounce',
    carts: [{ id: 'c', mass: 1, position: 88, friction: 2, force: 8 }],
    pendulums: [{ cart: 'c', mass: 0.1, angle: -0.9272952180016123 }],
    obstacles: [{ vertices: [-1000, 1000].map((y) => ({ x: 50, y })) }],
  },
  'new-shake': {
    maxTime: 3,
    carts: [{ id: 'shaker', shakeX: 2, shakeFrequency: 1 }],
    pendulums: [{ cart: 'shaker', angle: 0.1 }],
    events: [{ time: 1.3, setCart: { cart: 'shaker', shakeFrequency: 1.5 } }],
  },
  instruments: { ...RIG, control: { rate: 100 } },
};

const directory = join(RELEASES_DIRECTORY, process.argv[2]);
mkdirSync(directory);

function write(file, bytes) {
  writeFileSync(join(directory, file), file.endsWith('.gz') ? gzipSync(bytes, { level: 9 }) : bytes);
}
const writeLines = (file, items) => write(file, items.map((item) => `${JSON.stringify(item)}\n`).join(''));

function randomEvent(random, { pendulums }) {
  const pendulum = random.below(pendulums.length);
  const { pivotX } = pendulums.at(-1);
  const action = random.pick([
    { push: { pendulum, angularVelocity: random.between(-3, 3) } },
    { push: { pendulum, angle: random.between(-0.2, 0.2) } },
    { set: { pendulum, torque: random.between(-1, 1), damping: random.between(0, 1) } },
    { set: { pendulum, length: random.between(40, 60), mass: random.between(0.5, 3), gravity: 1.62 } },
    { set: { pendulum, pivotY: random.between(45, 55), radius: random.between(1, 3) } },
    { addPendulum: { id: 20 + random.below(3), pivotX: pivotX + 8, angle: random.between(0, 0.6) } },
    { removePendulum: { pendulum } },
    { addObstacle: { id: `peg-${random.below(9)}`, vertices: [{ x: pivotX + 9, y: 1 }], radius: 1 } },
  ]);
  return { time: random.between(0, END_SECONDS), priority: random.below(2), ...action };
}

/** Every third has a policy drawn by chance, and every other has events. */
function sceneOf(seed) {
  const random = seededRandom(10_000 + seed);
  const scene = randomScene(10_000 + seed);
  const onCollision = seed % 3 === 1 ? random.pick(COLLISION_POLICIES) : 'bounce';
  const events = Array.from({ length: seed % 2 === 0 ? 0 : 4 }, () => randomEvent(random, scene));
  const scenario = JSON.parse(JSON.stringify({ ...scene, onCollision, events }));
  return { seed, scenario, times: [random.between(0, 1), random.between(1, END_SECONDS), END_SECONDS] };
}

/** Every fourth is ideal, every other is among obstacles, and every fifth passes through. */
function mechanismOf(seed) {
  const random = seededRandom(30_000 + seed);
  const mechanism = randomMechanism(30_000 + seed, { isIdeal: seed % 4 === 0 });
  const scene = seed % 2 === 0 ? mechanism : amongObstacles(mechanism, seed);
  const scenario = JSON.parse(JSON.stringify({ ...scene, onCollision: seed % 5 === 0 ? 'pass-through' : 'bounce' }));
  return { seed, scenario, times: [random.between(0, 1), random.between(1, END_SECONDS), END_SECONDS] };
}

/** Between two ticks: at the scene's first mark or, with `isAtContact`, at the next collision's own instant. */
function snapshotOf({ seed, scenario, times }, isAtContact) {
  const { simulation } = EngineRun.start(scenario).to(times[0]);
  const { collisionCount } = simulation.control;
  const limit = instantOf(times[1]);
  const isSought = () => simulation.control.collisionCount === collisionCount;
  while (isAtContact && isSought() && compareInstants(simulation.now, limit) < 0)
    simulation.tick(limit, LOCAL_FLIGHTS, true);
  const [snapshot, present] = [simulation.snapshot(), markOf(simulation.state())];
  const outcome = outcomeOfEngineRun(new EngineRun(simulation).restored(), times.slice(1));
  return { seed, present, times: times.slice(1), outcome, snapshot };
}

async function recordStore(path) {
  const store = openStore(path);
  const cluster = await virtualCluster(undefined, { store, checkpointEveryMs: 2 });
  const runs = [];
  const keep = async (simulation) => {
    const pieces = await cluster.streamed('ExportRun', { simulation });
    const exported = Buffer.concat(pieces.map(({ data }) => data)).toString();
    const { retainedFrom, time } = (await cluster.call('GetState', { simulation })).state;
    const rewindTimes = [0.9, 0.5, 0.1].map((share) => retainedFrom + share * (time - retainedFrom));
    runs.push({ simulation, rewindTimes, exported });
  };
  for (let seed = 0; seed < STORED_RUN_COUNT; seed++) {
    const random = seededRandom(20_000 + seed);
    const simulation = `run-${seed}`;
    const scenario = seed % 2 === 0 ? randomScenario(random, true) : sceneOf(seed).scenario;
    const commands = manualCommands(random, { ...scenario, maxTime: 0 });
    let { state } = await cluster.call('CreateSimulation', { simulation });
    const send = async (method, request) => {
      const reply = await cluster.call(method, { simulation, ...request }).catch(() => ({}));
      state = reply.state ?? state;
    };
    for (let next; !(next = commands.next(state)).done;) await send(...next.value);
    for (let step = 0; step < 20; step++) await send('StepOnce', { seconds: 1 / 90 });
    await send('AdvanceTime', { seconds: 0.7, untilCollision: seed % 4 === 0 });
    await keep(simulation);
  }
  const mechanisms = Array.from({ length: STORED_MECHANISM_COUNT }, (_, seed) => [
    `mechanism-${seed}`,
    { ...mechanismOf(1000 + seed).scenario, maxTime: END_SECONDS },
  ]);
  for (const [simulation, { maxTime, ...scenario }] of [...mechanisms, ...Object.entries(STORED_BY_NAME)]) {
    await cluster.call('CreateSimulation', { simulation });
    await cluster.call('LoadScenario', { simulation, scenario: { ...scenario, maxTime: 0 } });
    await cluster.call('Start', { simulation, manual: true });
    for (let part = 0; part < 10; part++) await cluster.call('AdvanceTime', { simulation, seconds: maxTime / 10 });
    await keep(simulation);
  }
  // As a kill leaves it, with the latest commits in the WAL.
  write('killed.db.gz', readFileSync(path));
  write('killed.db-wal.gz', readFileSync(`${path}-wal`));
  cluster.master.close();
  store.close();
  write('closed.db.gz', readFileSync(path));

  const reopened = await virtualCluster(undefined, { store: openStore(path) });
  for (const run of runs) run.outcome = await outcomeOfStoredRun(reopened, run.simulation, run.rewindTimes);
  writeLines('stored-runs.jsonl.gz', runs);
}

const references = [];
for (const { name, scenario } of referenceCases) {
  const result = await runInProcess(scenario);
  references.push({ name, mark: markOf(result), collisions: collisionsDigestOf(result.collisions) });
}
writeLines('references.jsonl', references);

const scenes = Array.from({ length: LONE_SCENE_COUNT + MECHANISM_COUNT }, (_, index) =>
  (index < LONE_SCENE_COUNT ? sceneOf : mechanismOf)(360 + index),
);
writeLines(
  'scenes.jsonl.gz',
  scenes.map((scene) => ({ ...scene, outcome: outcomeOfEngineRun(EngineRun.start(scene.scenario), scene.times) })),
);
writeLines(
  'snapshots.jsonl.gz',
  scenes
    .filter(({ seed }) => [0, 1].includes(seed % (2 * SCENES_PER_SNAPSHOT)))
    .map((scene, index) => snapshotOf(scene, index % 3 > 0)),
);

const scratch = mkdtempSync(join(tmpdir(), 'record-'));
await recordStore(join(scratch, 'pendulum.db'));
rmSync(scratch, { recursive: true });

execFileSync('npx', ['buf', 'build', '--exclude-source-info', '--output', join(directory, 'contracts.binpb')]);
