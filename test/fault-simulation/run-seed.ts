import { deepStrictEqual } from 'node:assert';
import { seededRandom } from '../support/random.js';
import { FaultyCluster } from './faulty-cluster.js';
import { RetryingClient } from './retrying-client.js';
import { Saboteur } from './saboteur.js';
import { leftStopped } from './stop-button.js';
import { manualCommands, randomScenario, realTimeCommands } from './workload.js';

const MOST_RUN_MS = 900_000;
const MOST_THINKING_MS = 200;
const POLL_MS = 200;
const IN_INTERLOCK = ['stopping', 'stopped', 'restarting'];

/** The part of a reply that no fault may change. */
function gistOf({ refusal, state, endedBy, collisions, events, eventsExecuted, ids, event, checkpoint }) {
  const { time, stateHash, collisionCount, pendingEventCount, energy } = state ?? checkpoint ?? {};
  const reported = { refusal, endedBy, collisions, events, eventsExecuted, ids, event };
  return asJson({ time, stateHash, collisionCount, pendingEventCount, energy, ...reported });
}

/** In real time, a command may land before the finish in one run and after it in another. */
const timelessRefusalOf = ({ refusal }) => (refusal?.includes('the run is finished') ? undefined : refusal);

/** A copy, in which an absent field and an undefined one are alike, as they are to a client. */
const asJson = (value) => JSON.parse(JSON.stringify(value));

/** Leaves out so many repeats of wanted times, at most. */
function withoutRepeats(times, wanted, mostCount) {
  const kept = [];
  times.forEach((time, index) => {
    if (time === wanted[kept.length] || !wanted.includes(time) || index - kept.length >= mostCount) kept.push(time);
  });
  return kept;
}

function requireNoViolations({ violations, restarts }) {
  const all = [...violations, ...restarts.violations];
  if (all.length > 0) throw new Error(all.join('\n'));
}

async function outcomeOf(cluster, isManual) {
  const { clock } = cluster;
  await clock.until(() => cluster.isHealthy);
  const isOver = ({ phase } = {}) =>
    phase && cluster.broker.keptNotes.size === 0 && (isManual ? !IN_INTERLOCK.includes(phase) : phase === 'finished');
  for (const endMs = clock.nowMs + MOST_RUN_MS; !isOver(await cluster.state()); await clock.pass(POLL_MS)) {
    if (clock.nowMs > endMs) throw new Error(`it has not finished after ${MOST_RUN_MS} virtual ms`);
  }
  requireNoViolations(cluster);
  deepStrictEqual(leftStopped(cluster.broker.published), []);
  deepStrictEqual([...cluster.broker.retained.keys()], ['pendulum/status']);
  const { stops } = await cluster.call('ListStops');
  return asJson({
    state: gistOf(await cluster.call('GetState')),
    collisions: (await cluster.call('ListCollisions')).collisions,
    events: (await cluster.call('ListEvents')).events,
    stopTimes: stops.flatMap(({ reason, time }) => (reason === 'collision' ? time : [])),
  });
}

/** Makes up the commands as it goes, and returns them with what came of them. */
async function runUndisturbed(cluster, random, isManual) {
  const commands = (isManual ? manualCommands : realTimeCommands)(random, randomScenario(random, isManual));
  const client = new RetryingClient(cluster, random);
  const exchanges = [];
  const converse = async () => {
    for (let state, next; !(next = commands.next(state)).done;) {
      const reply = await client.send(...next.value);
      exchanges.push({ command: next.value, gist: gistOf(reply) });
      state = reply.state ?? state;
    }
  };
  await cluster.clock.resultOf(converse(), MOST_RUN_MS);
  const outcome = await outcomeOf(cluster, isManual);
  return { exchanges, outcome };
}

async function runDisturbed(cluster, random, isManual, { exchanges, outcome }) {
  const client = new RetryingClient(cluster, random, 0.15);
  const saboteur = new Saboteur(cluster, client, random, isManual);
  const converse = async () => {
    for (const { command, gist } of exchanges) {
      const reply = await client.send(...command);
      requireNoViolations(cluster);
      if (isManual) deepStrictEqual(gistOf(reply), gist);
      else deepStrictEqual(timelessRefusalOf(reply), timelessRefusalOf(gist));
      await client.sleep(random() * MOST_THINKING_MS);
    }
    while (!isManual && !(cluster.master.process.isRunning && (await cluster.state())?.isFinished))
      await client.sleep(POLL_MS);
  };
  await cluster.clock.resultOf(converse(), MOST_RUN_MS);
  await saboteur.retire();
  const reached = await outcomeOf(cluster, isManual);
  // A stop goes out before it is stored. If its collision is then lost, it is met again, and makes another.
  const { 'full disks': fullDiskCount, 'unstored stops': unstoredCount = 0 } = cluster.trace.counts;
  const stopTimes = withoutRepeats(reached.stopTimes, outcome.stopTimes, fullDiskCount ? Infinity : unstoredCount);
  deepStrictEqual({ ...reached, stopTimes }, outcome);

  // The store must hold the same as the master did.
  cluster.master.process.kill();
  cluster.startMaster();
  deepStrictEqual(await outcomeOf(cluster, isManual), reached);
  for (const time of outcome.stopTimes) cluster.trace.count('stops', time);
}

/** Runs a seed's commands without faults and then with them. `plant` may tamper with the second cluster. */
export async function runSeed(seed, plant?) {
  const random = seededRandom(seed);
  const isManual = random() < 0.75;
  const calm = new FaultyCluster({ instanceCount: 1 });
  const stormy = new FaultyCluster({
    random,
    instanceCount: 1 + random.below(5),
    checkpointEveryMs: random.pick([200, 3_000, 10_000]),
    readingMs: random.pick([0.001, 0.05, 0.5]),
    quality: {
      mostDelayMs: random.pick([1, 10, 50]),
      lostShare: random.between(0, 0.04),
      duplicatedShare: random.between(0, 0.08),
      stragglingShare: random.between(0, 0.04),
    },
  });
  stormy.broker.replays = seed % 2 === 1;
  plant?.(stormy);
  try {
    await runDisturbed(stormy, random, isManual, await runUndisturbed(calm, random, isManual));
    return { trace: stormy.trace };
  } catch (error) {
    return { trace: stormy.trace, error };
  } finally {
    calm.close();
    stormy.close();
  }
}
