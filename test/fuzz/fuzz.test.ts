// FUZZ_SEEDS=200 runs more seeds, and FUZZ_FIRST_SEED says from which.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { waitUntilHealthy } from '../support/cluster-checks.js';
import { seededRandom } from '../support/random.js';
import { startClusterWithClient } from '../support/shared-cluster.js';
import { PAIR } from '../support/virtual-cluster.js';
import { waitFor } from '../support/wait.js';
import { grpcShots } from './grpc-shots.js';
import { httpShots } from './http-shots.js';
import { endHold, mqttShots, SENTINEL } from './mqtt-shots.js';

const SEED_COUNT = Number(process.env.FUZZ_SEEDS ?? 2);
const FIRST_SEED = Number(process.env.FUZZ_FIRST_SEED ?? 0);
/** An advance may rightly run for ever, or wait for a participant. After this long it is stopped. */
const PATIENCE_MS = 300;
const HUNG_MS = 60_000;
const scenario = {
  maxTime: 0,
  pauseSeconds: 0,
  control: { mqtt: true },
  pendulums: [...PAIR, { cart: 'a', pivotX: 200, angle: 0.3 }, { parent: 2 }],
  carts: [{ id: 'a', mass: 2, minPosition: -50, maxPosition: 50 }],
  springs: [{ id: 'a', pendulum: 3, anchor: { x: 300, y: 0 }, stiffness: 2 }],
  events: [{ time: 2, push: { pendulum: 0, angle: 0.1 } }],
};

describe('a cluster under fuzzing', () => {
  let cluster, call, channels, mqttClient, shotMakers, appsBefore, hashBefore;
  const counts = { accepted: 0, refused: 0, stopped: 0 };

  const listed = async () =>
    (await call('ListSimulations', {})).simulations.filter(({ simulation }) => simulation !== SENTINEL);
  /** The list has an old state for a simulation whose worker is slow to answer. */
  const states = async () =>
    Promise.all((await listed()).map(async ({ simulation }) => (await call('GetState', { simulation })).state));

  /** Brings every simulation to a stand, and returns all that can be read of them. */
  async function standstill() {
    for (const { simulation } of (await call('ListSimulations', {})).holds) await endHold(cluster.master, simulation);
    // A run goes in and out of the interlock by itself, so one look has to find them all standing.
    for (const startMs = performance.now(); (await Promise.all((await states()).map(halt))).includes(true);)
      expect(performance.now() - startMs, 'the wait for a standstill').to.be.below(HUNG_MS);
    return everything();
  }

  /** Resolves to whether it had to be halted. */
  async function halt({ simulation, phase, mode }) {
    if (['stopping', 'stopped', 'restarting'].includes(phase)) await call('Stop', { simulation });
    else if (phase === 'running' && mode === 'real-time') await call('Pause', { simulation }).catch(() => undefined);
    else return false;
    return true;
  }

  async function everything() {
    const reads = ['GetState', 'GetScenario', 'ListEvents', 'ListCheckpoints'];
    const readAll = ({ simulation }) => Promise.all(reads.map((method) => call(method, { simulation })));
    const all = await Promise.all((await listed()).map(readAll));
    // These follow the wall clock.
    for (const [{ state }] of all) Object.assign(state, { achievedTimeScale: 0, problems: [], waitingFor: [] });
    return all;
  }

  async function outcomeOf(shot) {
    const answer = shot.fire();
    const startMs = performance.now();
    for (let wasStopped = false; performance.now() - startMs < HUNG_MS; wasStopped = true) {
      const outcome = await Promise.race([answer, delay(PATIENCE_MS)]);
      if (outcome) return wasStopped ? { wasStopped } : outcome;
      for (const { simulation } of await listed()) await call('Stop', { simulation }).catch(() => undefined);
    }
    throw new Error('it was never answered');
  }

  async function startAfresh() {
    for (const { simulation } of await listed())
      if (simulation !== 'default') await call('DeleteSimulation', { simulation });
    await call('LoadScenario', { scenario });
    await call('Start', { manual: true });
    const { state } = await call('AdvanceTime', { seconds: 1 });
    await call('Fork', { name: 'a' });
    await call('CreateCheckpoint', { simulation: 'a', name: 'a' });
    return state.stateHash;
  }

  before(async () => {
    cluster = await startClusterWithClient({ PENDULUM_INSTANCES: '2' });
    call = (method, request) => cluster.master.call(method, request, AbortSignal.timeout(HUNG_MS));
    channels = [cluster.masterAddress, ...cluster.instanceAddresses].map((address) => openChannel(address));
    mqttClient = await mqtt.connectAsync(cluster.mqttUrl);
    mqttClient.stream.setNoDelay(true);
    shotMakers = [
      ...grpcShots(channels[0], channels.slice(1)),
      ...httpShots(cluster.settings.gatewayUrl),
      ...mqttShots(mqttClient, cluster.master, cluster.mqttUrl),
    ];
    await call('CreateSimulation', { simulation: SENTINEL, durable: false });
    appsBefore = await cluster.apps();
    hashBefore = await startAfresh();
  });

  after(async () => {
    for (const channel of channels ?? []) channel.close();
    await mqttClient?.endAsync(true);
    await cluster?.stop();
  });

  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
    it(`answers every call, route and topic, and changes nothing when it refuses (seed ${seed})`, async () => {
      const random = seededRandom(seed);
      const shots = shotMakers.map((make) => ({ ...make(random), place: random() })).sort((p, q) => p.place - q.place);
      let before;
      for (const [index, shot] of shots.entries()) {
        // Or most would meet a simulation that an earlier one has cleared or stopped.
        if (index % 30 === 0) {
          expect(await startAfresh()).to.equal(hashBefore);
          before = await standstill();
        }
        const what = `${shot.target} ${inspect(shot.input, { depth: 6, maxStringLength: 1000 })}`;
        const { refusal, wasStopped } = await outcomeOf(shot).catch((error) =>
          expect.fail(`${what}: ${error.message}`),
        );
        counts[wasStopped ? 'stopped' : refusal === undefined ? 'accepted' : 'refused']++;
        if (refusal !== undefined) {
          const after = await everything();
          // An advance that meets a limit on its way was not refused: it has paused there, and says why.
          const hasPaused = after.some(([{ state }]) => state.pauseReason === refusal);
          if (!hasPaused) expect(after, `${what}, refused with "${refusal}"`).to.deep.equal(before);
          before = after;
        } else {
          before = await standstill();
        }
      }
    });
  }

  it(`has got past the checks, and been stopped by them`, () => {
    if (process.env.FUZZ_SEEDS)
      console.log(
        `      ${counts.accepted} accepted, ${counts.refused} refused and compared, ${counts.stopped} stopped`,
      );
    expect(Math.min(counts.accepted, counts.refused)).to.be.above((SEED_COUNT * shotMakers.length) / 10);
  });

  it('leaves every daemon up, with no restart and no error logged', async () => {
    expect(await cluster.apps()).to.deep.equal(appsBefore);
    await waitUntilHealthy(cluster);
    for (const name of Object.keys(appsBefore))
      expect(
        cluster.logOf(name).filter(({ level }) => level === 'error'),
        name,
      ).to.deep.equal([]);
    const logs = join(cluster.settings.home, 'logs');
    for (const file of readdirSync(logs).filter((name) => name.endsWith('.stderr.log')))
      expect(readFileSync(join(logs, file), 'utf8'), file).to.equal('');
  });

  it('leaves a store from which the next master recovers', async () => {
    const durableHashes = async () =>
      (await states()).flatMap(({ isDurable, stateHash }) => (isDurable ? stateHash : []));
    const hashes = await durableHashes();
    process.kill(appsBefore['pendulum-master'].pid, 'SIGKILL');
    await waitFor(
      async () => (await cluster.pidOf('pendulum-master')) !== appsBefore['pendulum-master'].pid,
      'a new master',
    );
    expect(await waitFor(durableHashes, 'the master to answer', 60_000)).to.deep.equal(hashes);
  });
});
