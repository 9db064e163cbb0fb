// A watch is pulled by its reader and holds little but a position, so a slow one piles up nothing and delays nobody.
import { collisionsIn } from '../../../core/model/collision-log.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { LISTED } from '../../../core/basics/limits.js';
import type { Collision, State, StateFilter } from '../../../core/model/state-types.js';
import { invalid, numberIn, wholeNumberIn } from '../../../core/scenario/input-checks.js';
import { untilCalled } from '../simulation/change-signal.js';
import type { Clock } from '../io-interfaces.js';
import { Crash, Relocation } from '../simulation/leaving-a-worker.js';
import type { Runner } from '../simulation/simulation-loop.js';
import { defineCall } from './define-call.js';
import { filter } from './shared-request-fields.js';

/** A master that shuts down just ends its watches. `progress` lets one go on where the simulation has moved to. */
export function goesOn({ ended }: Runner, signal: AbortSignal, progress?: unknown): boolean {
  if (ended instanceof Relocation) throw new Relocation(progress);
  if (ended instanceof Crash || (ended instanceof PendulumError && ended.code !== 'UNAVAILABLE')) throw ended;
  return !ended && !signal.aborted;
}

/** 80 KB, so that a watcher of the past does not ask the store for each. */
const COLLISIONS_READ_AT_ONCE = 1_000;

/** A watcher's place among the collisions. */
interface Place {
  place: number;
  timeline: number;
  missed: number;
}

async function* states(
  runner: Runner,
  clock: Clock,
  signal: AbortSignal,
  periodMs: number,
  stateFilter?: StateFilter,
): AsyncGenerator<{ state: State; missed: number }> {
  const { changes } = runner;
  for (let missed = 0, dueAtMs = 0; goesOn(runner, signal);) {
    const sentAtMs = clock.monotonicMs();
    // On a steady grid while it can be kept, so that timers that fire late do not lower the rate.
    dueAtMs = sentAtMs - dueAtMs < periodMs ? dueAtMs + periodMs : sentAtMs + periodMs;
    const read = await runner.reads
      .take(signal, () => ({ seen: changes.version, state: runner.state(stateFilter) }))
      .catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    if (!read) return;
    const { seen, state } = read;
    yield { state, missed };

    const lateMs = clock.monotonicMs() - dueAtMs;
    missed = lateMs > 0 ? Math.min(Math.floor(lateMs / periodMs), changes.version - seen) : 0;
    if (runner.ended) continue;
    await untilCalled(signal, (wake) => {
      const cancels = [clock.after(Math.max(0, -lateMs), wake), runner.ending.subscribe(wake)];
      return () => cancels.forEach((cancel) => cancel());
    });
    // The countdown moves although nothing happens.
    if (state.pauseRemainingSeconds === 0) await changes.passes(seen, signal);
  }
}

async function* collisions(
  runner: Runner,
  signal: AbortSignal,
  from: Place,
): AsyncGenerator<{ collision: Collision; missed: number; timeline: number }> {
  const { history, changes } = runner;
  for (let { place, timeline, missed } = from; goesOn(runner, signal, { place, timeline, missed });) {
    const { partings } = history.head;
    const unseenCount = history.timeline - timeline;
    if (unseenCount > partings.length) place = 0;
    for (const { collisionCount, sharedCount } of partings.slice(Math.max(0, partings.length - unseenCount))) {
      missed += Math.max(0, collisionCount - Math.max(place, sharedCount));
      place = Math.min(place, sharedCount);
    }
    timeline = history.timeline;
    if (place >= history.collisions.end) {
      await changes.passes(changes.version, signal);
      continue;
    }
    missed += Math.max(0, history.collisions.start - place);
    place = Math.max(place, history.collisions.start);
    const [span] = history.collisions.spans(place, place + COLLISIONS_READ_AT_ONCE);
    for (const collision of collisionsIn(span)) {
      yield { collision, missed, timeline };
      [place, missed] = [collision.number, 0];
      if (history.timeline !== timeline || runner.ended || place < history.collisions.start) break;
    }
  }
}

const serial = wholeNumberIn(0, 2 ** 32 - 1).optional();

export const WATCH_CALLS = {
  WatchState: defineCall(
    { need: 'read', stream: 'watchers' },
    { rate: numberIn(0.01, 240, 'Hz').optional(), filter },
    ({ rate = 10, filter = {} }, context) => {
      const { runner, services } = context;
      const listedCount = Math.min(
        filter.limit ?? LISTED.pendulums,
        runner.history.simulation.world.bodies.pendulumCount,
      );
      const itemCount = listedCount + (filter.pendulums?.length ?? 0);
      services.held.holdFor(context, itemCount);
      return states(runner, services.clock, context.signal, 1000 / rate, filter);
    },
  ),

  WatchCollisions: defineCall(
    { need: 'read', stream: 'watchers', itemsAtOnce: 32 },
    { after: serial, timeline: serial },
    (request, context) => {
      const { runner } = context;
      const { history } = runner;
      if (context.progress) return collisions(runner, context.signal, context.progress as Place);
      const { after = history.collisions.end, timeline = history.timeline } = request;
      if (timeline > history.timeline)
        throw invalid([`timeline is ${timeline}; it must be at most the present one, ${history.timeline}`]);
      if (timeline === history.timeline && after > history.collisions.end) {
        throw invalid([
          `after is ${after}; it must be at most ${history.collisions.end}, or come with the timeline that it belongs to`,
        ]);
      }
      const from = { place: after, timeline: request.after === undefined ? history.timeline : timeline, missed: 0 };
      return collisions(runner, context.signal, from);
    },
  ),
};
