// Measures a pendulum's latest swing as `pendulum run` does, by computing the recent past again.
import type { Command } from '../../engine/commands.js';
import { Replay } from '../../engine/replay.js';
import { type News, Simulation } from '../../engine/simulation.js';
import { SwingRecorder } from '../../engine/swings/swing-recorder.js';
import type { Swing } from '../../model/swings.js';
import type { Instant } from '../../model/time.js';
import type { Clock } from '../ports.js';
import type { History } from './history.js';
import { checkpointFor } from './journey.js';
import { cancelledReplay, ReplaySlices } from './replay-slices.js';

/** No swing spans one of these. */
function isAJump(command: Command | undefined): boolean {
  if (command?.type === 'set-packed') return Boolean(command.pendulumResets) || Boolean(command.cartResets);
  if (command?.type === 'edit')
    return [command, command.removed].some(
      ({ pendulums, carts, springs }) => pendulums.length + carts.length + springs.length > 0,
    );
  return ['load', 'reset', 'configure', 'remove'].includes(command?.type ?? '');
}

export async function latestSwingOf(
  history: History,
  id: number,
  from: Instant,
  clock: Clock,
  signal: AbortSignal,
): Promise<Swing> {
  const end = history.simulation.now;
  const checkpoint = checkpointFor(history, from);
  const entries = history.past.entriesAfter(checkpoint, end);
  const step: { news?: News; hasJumped?: boolean } = { hasJumped: true };
  const replay = new Replay(Simulation.restore(checkpoint.snapshot), entries, {
    onNews: (news) => (step.news = news),
    onEntry: (index) => (step.hasJumped = isAJump(entries[index].command)),
  });
  let [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation)];
  const slices = new ReplaySlices(clock, signal);
  do {
    if (step.hasJumped || measured !== replay.simulation)
      [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation)];
    recorder.look(step.news);
    step.news = step.hasJumped = undefined;
    if (!slices.isSpent) continue;
    await slices.next();
    if (signal.aborted) throw cancelledReplay();
  } while (replay.step(end));
  const { motion, period, amplitude } = recorder.measuresOf(id);
  return { motion, period, amplitude };
}
