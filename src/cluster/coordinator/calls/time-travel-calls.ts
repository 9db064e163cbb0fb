import type { Control } from '../../../core/engine/simulation.js';
import { itemsInSimulation } from '../../../core/engine/limits/scene-size.js';
import { hashOf } from '../../../core/engine/report-world-state.js';
import { PendulumError, unknownPendulum } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { SIMULATION_NAME_PATTERN } from '../../../core/model/scenario.js';
import {
  compareInstants,
  earlierOf,
  instantOf,
  laterOf,
  secondsOf,
  type Instant,
  type Target,
} from '../../../core/basics/time.js';
import { COST, foresee } from '../../../core/basics/work-budget.js';
import { PHYSICS_VERSION } from '../../../core/dynamics/physics-version.js';
import { flag, invalid, textMatching } from '../../../core/scenario/input-checks.js';
import { name, pendulumId, sampleRate, time } from '../../../core/scenario/schema.js';
import type { History } from '../history/history.js';
import { Relocation } from '../simulation/leaving-a-worker.js';
import type { Runner } from '../simulation/simulation-loop.js';
import type { Saved } from '../history/store-interface.js';
import { Journey } from '../history/replay-to-target.js';
import type { Moment } from '../history/past-reader.js';
import { latestSwingOf } from '../history/measure-past-swing.js';
import { ReplaySlices } from '../history/replay-slices.js';
import { runFileOf } from '../history/export-format.js';
import { sampleTrajectory } from '../history/trajectory.js';
import { amount } from './advance-calls.js';
import { atOnce, defineCall, type CallContext } from './define-call.js';
import { type Checked, filter, requestId } from './shared-request-fields.js';
import { alreadyExists } from './call-routing-traits.js';
import { holdPast, withMomentAt } from './replay-to-moment.js';

const SWING_SEARCH_SECONDS = 10;
const EXPORT_PIECE_BYTES = 2 ** 20;
/** About what a body or an event takes there, compressed. */
const SAVED_BYTES_PER_ITEM = 50;

/** The target for a time that a user gave in `field`. The ends of the range may lie between two whole thirds. */
function retainedTarget({ retainedFrom, simulation: { now } }: History, field: string, seconds: number): Target {
  const [from, to] = [secondsOf(retainedFrom), secondsOf(now)];
  const instant = instantOf(seconds);
  const isWithin = compareInstants(instant, retainedFrom) >= 0 && compareInstants(instant, now) <= 0;
  if (!isWithin && (seconds < from || seconds > to))
    throw invalid([`${field} is ${seconds}; it must be a retained time, from ${from} to ${to} s`]);
  if (seconds === to) return now;
  return seconds === from ? retainedFrom : { ...earlierOf(laterOf(instant, retainedFrom), now), seconds };
}

function savedAs({ store, name: simulation }: History, field: string, checkpointName: string): Saved {
  foresee((COST.item * store.savedBytes(simulation, checkpointName)) / SAVED_BYTES_PER_ITEM);
  const saved = store.saved(simulation, checkpointName);
  if (saved) return saved;
  throw new PendulumError(
    'NOT_FOUND',
    `${field} is ${JSON.stringify(checkpointName)}; it must be a name that ListCheckpoints gives`,
  );
}

/** Gives a simulation that has just gone back the way of running that `present` has, as far as it was started then. */
function carryOn(runner: Runner, present: Control): void {
  const { control } = runner.history.simulation;
  // This also completes a stop-and-reset at whose contact a checkpoint was made.
  runner.executor.apply({ type: 'skip-events', isSkipping: false });
  if (!control.isRunning) return;
  if (!present.isRunning) {
    if (!control.isManual) runner.executor.apply({ type: 'pause', reason: 'it has gone back in time' });
    return;
  }
  const { isManual, timeScale, pauseReason } = present;
  runner.executor.apply({ type: 'set-mode', isManual });
  runner.executor.apply({ type: 'set-time-scale', timeScale });
  runner.executor.apply(pauseReason === undefined ? { type: 'resume' } : { type: 'pause', reason: pauseReason });
}

function goBack({ runner, services }: CallContext, moment: Moment): object {
  services.held.requireRoom(itemsInSimulation(moment.simulation), itemsInSimulation(runner.history.simulation));
  const present = { ...runner.history.simulation.control };
  runner.abandonRun();
  runner.history.goBackTo(moment);
  carryOn(runner, present);
  return {};
}

const FORK_FIELDS = {
  requestId,
  name: textMatching(SIMULATION_NAME_PATTERN, '1 to 64 letters, digits, "_" and "-"'),
  time: time.optional(),
  checkpoint: name.optional(),
  durable: flag.optional(),
};

async function fork(request: Checked<typeof FORK_FIELDS>, context: CallContext) {
  const { simulations, services, method, creation: briefing } = context;
  if (request.time !== undefined && request.checkpoint !== undefined)
    throw invalid(['time and checkpoint are both given; at most one may be']);
  const answer = () => ({ state: simulations.get(request.name).state() });
  if (simulations.find(request.name)?.history.receipts.has(method, request.requestId)) return answer();
  if (!briefing) throw simulations.find(request.name) ? alreadyExists(request.name) : new Relocation();
  const { history } = context.runner;
  const present = { ...history.simulation.control };
  const forkFrom = (moment: Moment) => {
    const isDurable = request.durable ?? history.store === services.store;
    simulations.create({ name: request.name, isDurable, briefing }, moment, (fork) => {
      carryOn(fork, present);
      fork.history.receipts.once(method, request.requestId, () => ({}));
    });
    return answer();
  };
  if (request.checkpoint !== undefined)
    return forkFrom(history.past.momentOf(savedAs(history, 'checkpoint', request.checkpoint)));
  const at = request.time === undefined ? history.simulation.now : retainedTarget(history, 'time', request.time);
  return await withMomentAt(context, at, forkFrom);
}

const SWING_FIELDS = { pendulum: pendulumId, seconds: amount.optional(), time: time.optional() };

export const TIME_TRAVEL_CALLS = {
  CreateCheckpoint: defineCall('control', { requestId, name }, (request, context) => {
    const { history } = context.runner;
    const create = () => {
      const infos = history.store.savedInfos(history.name);
      if (infos.some((info) => info.name === request.name)) {
        throw new PendulumError(
          'ALREADY_EXISTS',
          `name is ${JSON.stringify(request.name)}, which a checkpoint has; it must be a new one`,
        );
      }
      if (infos.length >= LIMITS.checkpoints) {
        throw new PendulumError(
          'RESOURCE_EXHAUSTED',
          `there are already ${LIMITS.checkpoints} checkpoints, which is the most allowed`,
        );
      }
      const { now, world } = history.simulation;
      const timestamp = context.services.clock.wallMs();
      const checkpoint = {
        name: request.name,
        time: secondsOf(now),
        stateHash: hashOf(world),
        timestamp,
        physicsVersion: PHYSICS_VERSION,
      };
      history.extras.saveAs = checkpoint;
      return { checkpoint };
    };
    return context.runner.inTurn(context.signal, () => context.once(create));
  }),

  ListCheckpoints: defineCall('read', {}, (_, { runner: { history } }) => ({
    checkpoints: history.store.savedInfos(history.name),
  })),

  DeleteCheckpoint: defineCall('control', { requestId, name }, (request, context) => {
    const { history } = context.runner;
    return context.runner.inTurn(context.signal, () =>
      context.once(() => {
        history.extras.deleteSaved = savedAs(history, 'name', request.name).info.name;
        return {};
      }),
    );
  }),

  RestoreCheckpoint: defineCall('control', { requestId, name }, (request, context) =>
    atOnce(context, (runner) =>
      goBack(context, runner.history.past.momentOf(savedAs(runner.history, 'name', request.name))),
    ),
  ),

  Rewind: defineCall('control', { requestId, time }, (request, context) => {
    const { history } = context.runner;
    const target = (): Target => retainedTarget(history, 'time', request.time);
    if (history.receipts.has(context.method, request.requestId)) return Promise.resolve(atOnce(context, () => ({})));
    return withMomentAt(context, target(), (moment, isOutdated) =>
      atOnce(context, () => goBack(context, isOutdated ? new Journey(history, target()).finish() : moment)),
    );
  }),

  GetSwing: defineCall('read', SWING_FIELDS, (request, context) => {
    const { history } = context.runner;
    const { now, world } = history.simulation;
    if (world.bodies.slotOf(request.pendulum) === undefined) throw unknownPendulum('pendulum', request.pendulum);
    const end = request.time === undefined ? now : retainedTarget(history, 'time', request.time);
    const fromSeconds = Math.max(0, secondsOf(end) - (request.seconds ?? SWING_SEARCH_SECONDS));
    const from = earlierOf(laterOf(instantOf(fromSeconds), history.retainedFrom), end);
    foresee(COST.item * itemsInSimulation(history.simulation));
    let held = new AbortController();
    const hold = (since: Instant) => {
      if (context.runner.history !== history) throw new Relocation();
      held.abort();
      held = new AbortController();
      holdPast({ ...context, signal: AbortSignal.any([context.signal, held.signal]) }, since, end);
    };
    return latestSwingOf(
      history,
      request.pendulum,
      { from, end },
      hold,
      new ReplaySlices(context.services, context.signal),
    );
  }),

  Fork: defineCall({ need: 'cluster', creates: 'name' }, FORK_FIELDS, fork),
};

/** The main thread's own request, for ClaimCopy. */
export const COPY_CALLS = {
  MakeCopy: defineCall({ need: 'cluster', creates: 'name', encodedAs: 'nothing' }, FORK_FIELDS, (request, context) =>
    fork(request, context).then(() => ({})),
  ),
};

const TRAJECTORY_FIELDS = {
  fromTime: time.optional(),
  toTime: time.optional(),
  rate: sampleRate.optional(),
  filter,
};

async function* piecesOf(write: () => Promise<string>): AsyncIterable<{ data: Uint8Array }> {
  const bytes = new TextEncoder().encode(await write());
  for (let start = 0; start < bytes.length; start += EXPORT_PIECE_BYTES)
    yield { data: bytes.subarray(start, start + EXPORT_PIECE_BYTES) };
}

export const TIME_TRAVEL_STREAMS = {
  GetTrajectory: defineCall(
    { need: 'read', stream: 'pastReaders', itemsAtOnce: 4 },
    TRAJECTORY_FIELDS,
    ({ fromTime, toTime, rate = 60, filter }, context) => {
      const { history } = context.runner;
      const from = fromTime === undefined ? history.retainedFrom : retainedTarget(history, 'fromTime', fromTime);
      const to = toTime === undefined ? history.simulation.now : retainedTarget(history, 'toTime', toTime);
      const [fromSeconds, toSeconds] = [fromTime ?? secondsOf(from), toTime ?? secondsOf(to)];
      if (compareInstants(from, to) > 0 && fromSeconds > toSeconds)
        throw invalid([`toTime is ${toSeconds}; it must not be before fromTime, ${fromSeconds} s`]);
      const seconds = secondsOf(to) - secondsOf(from);
      if (rate * seconds > LIMITS.trajectorySamples) {
        throw invalid([
          `rate is ${rate}, which over ${seconds} s makes ${Math.ceil(rate * seconds)} samples; at most ${LIMITS.trajectorySamples} are allowed`,
        ]);
      }
      holdPast(context, from, to);
      return sampleTrajectory(history, { from, to, rate, filter }, new ReplaySlices(context.services, context.signal));
    },
  ),

  ExportRun: defineCall({ need: 'read', stream: 'pastReaders' }, {}, (_, context) => {
    const { history } = context.runner;
    holdPast(context, history.retainedFrom, history.simulation.now);
    return piecesOf(runFileOf(history, new ReplaySlices(context.services, context.signal)));
  }),
};
