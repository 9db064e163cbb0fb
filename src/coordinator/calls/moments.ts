import { itemsInSimulation } from '../../engine/size.js';
import { PendulumError } from '../../model/errors.js';
import type { Instant, Target } from '../../model/time.js';
import { untilCalled } from '../simulation/change-signal.js';
import type { History } from '../history/history.js';
import type { OpenStream } from '../simulation/open-streams.js';
import { Journey } from '../history/journey.js';
import type { Moment } from '../history/past.js';
import { admitted, type CallContext } from './call.js';

/** Most replays end within the first, and so take effect in the order of the calls. */
const FIRST_SLICE_MS = 100;
const SLICE_MS = 3;

/** About what an event or a torque takes there. */
const JOURNAL_BYTES_PER_ITEM = 50;

/** Each works on a copy of the run, and of its span of the journal. */
export function pastReaderOf({ simulation, store, name }: History, from: Instant, to: Instant): OpenStream {
  const journalItemCount = Math.floor(store.journalBytes(name, from, to) / JOURNAL_BYTES_PER_ITEM);
  return { kind: 'pastReaders', itemCount: itemsInSimulation(simulation) + journalItemCount };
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
  const { clock } = context.services;
  const journey = new Journey(history, at);
  const arrivesWithin = (sliceMs: number): boolean => {
    for (const endMs = clock.monotonicMs() + sliceMs; clock.monotonicMs() < endMs;) if (!journey.step()) return true;
    return false;
  };
  if (arrivesWithin(FIRST_SLICE_MS)) return use(journey.finish(), false);

  const slices = admitted(context, pastReaderOf(history, at, at), async function* (signal) {
    while (!signal.aborted) {
      await untilCalled(signal, (wake) => clock.after(0, wake));
      yield arrivesWithin(SLICE_MS);
    }
  });
  for await (const hasArrived of slices) {
    if (context.runner.history !== history) break;
    if (!hasArrived || context.signal?.aborted) continue;
    return use(journey.finish(), journey.isOutdated);
  }
  throw new PendulumError(
    'CANCELLED',
    'the call was cancelled, or its simulation deleted, while the past was computed again',
  );
}
