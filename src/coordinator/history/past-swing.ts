// Measures a pendulum's latest swing as `pendulum run` does, by computing the recent past again.
import type { Command } from '../../engine/commands.js';
import type { News } from '../../engine/simulation.js';
import { SwingRecorder } from '../../engine/swings/swing-recorder.js';
import type { Swing } from '../../model/swings.js';
import type { Instant } from '../../model/time.js';
import type { Clock } from '../ports.js';
import type { History } from './history.js';
import { checkpointFor } from './journey.js';
import { ReplaySlices } from './replay-slices.js';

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
  const step: { news?: News; hasJumped?: boolean } = { hasJumped: true };
  const { replay, entries } = history.past.replayFrom(checkpointFor(history, from), end, {
    onNews: (news) => (step.news = news),
    onEntry: (index) => (step.hasJumped = isAJump(entries[index].command)),
  });
  let [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation)];
  await new ReplaySlices(clock, signal).run(() => {
    if (step.hasJumped || measured !== replay.simulation)
      [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation)];
    recorder.look(step.news);
    step.news = step.hasJumped = undefined;
    return replay.step(end);
  });
  const { motion, period, amplitude } = recorder.measuresOf(id);
  return { motion, period, amplitude };
}
