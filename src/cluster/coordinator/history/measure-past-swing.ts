// Measures a pendulum's latest swing as `pendulum run` does, by computing the recent past again.
import type { Command } from '../../../core/engine/commands.js';
import type { News } from '../../../core/engine/reports/pending-news.js';
import { SwingRecorder } from '../../../lab/measures/swing-recorder.js';
import type { Swing } from '../../../core/model/swing-types.js';
import { compareInstants, earlierOf, type Instant, instantOf, laterOf, secondsOf } from '../../../core/basics/time.js';
import type { History } from './history.js';
import { checkpointFor } from './replay-to-target.js';
import type { ReplaySlices } from './replay-slices.js';
import { type Difference, differenceWarning } from './replay-across-versions.js';
import type { Checkpoint } from './store-interface.js';

/** No swing spans one of these. */
function isAJump(command: Command | undefined): boolean {
  if (command?.type === 'set-packed') return Boolean(command.pendulumResets) || Boolean(command.cartResets);
  if (command?.type === 'edit')
    return [command, command.removed].some(({ pendulums, carts, springs, pegs = [], forces = [], parameters = {} }) =>
      [pendulums, carts, springs, pegs, forces, Object.keys(parameters)].some(({ length }) => length > 0),
    );
  return ['load', 'reset', 'configure', 'remove'].includes(command?.type ?? '');
}

/** It looks back from `end` to `from`, and further if the motion takes longer to judge. `hold` keeps the past from an instant on. */
export async function latestSwingOf(
  history: History,
  id: number,
  { from, end }: { from: Instant; end: Instant },
  hold: (from: Instant) => void,
  slices: ReplaySlices,
): Promise<Swing & { warnings: string[] }> {
  const { lineage } = history.head;
  hold(from);
  const checkpoint = checkpointFor(history, from);
  let { recorder, difference } = await recordedSince(history, checkpoint, end, slices);
  const wantedFrom = instantOf(Math.max(0, secondsOf(end) - recorder.secondsToWatch(id)));
  const earlier = laterOf(wantedFrom, history.retainedFrom);
  if (history.head.lineage === lineage && compareInstants(earlier, checkpoint.snapshot.world.now) < 0) {
    hold(earlier);
    ({ recorder, difference } = await recordedSince(history, checkpointFor(history, earlier), end, slices));
  }
  const { motion, period, amplitude, repeatCycles } = recorder.measuresOf(id);
  return { motion, period, amplitude, repeatCycles, warnings: difference ? [differenceWarning(difference).text] : [] };
}

async function recordedSince(
  history: History,
  checkpoint: Checkpoint,
  end: Instant,
  slices: ReplaySlices,
): Promise<{ recorder: SwingRecorder; difference?: Difference }> {
  const step: { news?: News; hasJumped?: boolean } = { hasJumped: true };
  const { replay, entries } = history.past.replayFrom(checkpoint, end, {
    onNews: (news) => (step.news = news),
    onEntry: (index) => (step.hasJumped = isAJump(entries[index].command)),
  });
  let [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation, secondsOf(end))];
  await slices.run(() => {
    if (step.hasJumped || measured !== replay.simulation)
      [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation, secondsOf(end))];
    recorder.look(step.news);
    step.news = step.hasJumped = undefined;
    return replay.step(earlierOf(end, recorder.dueAt));
  });
  return { recorder, difference: replay.difference };
}
