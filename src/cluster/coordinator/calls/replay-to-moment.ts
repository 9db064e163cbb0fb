import { itemsInSimulation } from '../../../core/engine/limits/scene-size.js';
import type { Instant, Target } from '../../../core/basics/time.js';
import { COST, foresee } from '../../../core/basics/work-budget.js';
import { cancelledReplay } from '../history/replay-slices.js';
import { untilCalled } from '../simulation/change-signal.js';
import type { History } from '../history/history.js';
import { Relocation } from '../simulation/leaving-a-worker.js';
import { SLICE_MS } from '../simulation/time/fair-turns.js';
import { Journey } from '../history/replay-to-target.js';
import type { Moment } from '../history/past-reader.js';
import type { CallContext } from './define-call.js';

/** Most replays end within the first, and so take effect in the order of the calls. */
const FIRST_SLICE_MS = 50;

/** About what an event or a torque takes there. */
const JOURNAL_BYTES_PER_ITEM = 50;

/** A reader of the past works on a copy of the run, and of its span of the journal. */
export function holdPast(context: CallContext, from: Instant, to: Instant): void {
  context.services.held.holdFor(context, itemsToReplay(context.runner.history, from, to));
}

function itemsToReplay({ simulation, store, name }: History, from: Instant, to: Instant): number {
  return itemsInSimulation(simulation) + Math.floor(store.journalBytes(name, from, to) / JOURNAL_BYTES_PER_ITEM);
}

/**
 * Computes the run again up to `at`, and has `use` act on the result. A long replay lets everything else go on, and
 * `use` is told if the past that it went through is no longer the simulation's.
 */
export async function withMomentAt<Result>(
  context: CallContext,
  at: Target,
  use: (moment: Moment, isOutdated: boolean) => Result,
): Promise<Result> {
  const { history } = context.runner;
  const { clock, turns } = context.services;
  foresee(COST.item * itemsToReplay(history, at, at));
  const journey = new Journey(history, at);
  const arrivesWithin = (sliceMs: number): boolean => {
    for (const endMs = clock.monotonicMs() + sliceMs; clock.monotonicMs() < endMs;) if (!journey.step()) return true;
    return false;
  };
  if (arrivesWithin(FIRST_SLICE_MS)) return use(journey.finish(), false);

  foresee(Infinity);
  holdPast(context, at, at);
  journey.detach();
  for (const { signal } = context; !signal.aborted;) {
    await untilCalled(signal, (wake) => turns.waitForSlice(wake));
    // It may have gone to another worker meanwhile, and even come back.
    if (context.runner.history !== history) throw new Relocation();
    if (arrivesWithin(SLICE_MS) && !context.signal.aborted) return use(journey.finish(), journey.isOutdated);
  }
  throw cancelledReplay();
}
