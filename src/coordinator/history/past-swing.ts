// Measures a pendulum's latest swing as `pendulum run` does, by computing the recent past again.
import type { Command } from '../../engine/commands.js';
import { Replay } from '../../engine/replay.js';
import { type News, Simulation } from '../../engine/simulation.js';
import { SwingRecorder } from '../../engine/swings/swing-recorder.js';
import { PendulumError } from '../../model/errors.js';
import type { Swing } from '../../model/swing-meter.js';
import type { Instant } from '../../model/time.js';
import type { Clock } from '../ports.js';
import { untilCalled } from '../simulation/change-signal.js';
import type { History } from './history.js';
import { checkpointFor } from './journey.js';

/** How long it may compute before the simulations get their turn. */
const SLICE_MS = 2;

/** No swing spans one of these. */
function isAJump(command: Command | undefined): boolean {
  if (command?.type === 'set-packed') return Boolean(command.pendulumResets) || Boolean(command.cartResets);
  if (command?.type === 'edit')
    return (
      command.pendulums.length + command.carts.length + command.springs.length + command.removed.pendulums.length > 0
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
  let sliceEndMs = clock.monotonicMs() + SLICE_MS;
  do {
    if (step.hasJumped || measured !== replay.simulation)
      [measured, recorder] = [replay.simulation, new SwingRecorder(replay.simulation)];
    recorder.look(step.news);
    step.news = step.hasJumped = undefined;
    if (clock.monotonicMs() < sliceEndMs) continue;
    await untilCalled(signal, (wake) => clock.after(0, wake));
    if (signal.aborted)
      throw new PendulumError('CANCELLED', 'the call was cancelled while the past was computed again');
    sliceEndMs = clock.monotonicMs() + SLICE_MS;
  } while (replay.step(end));
  const { motion, period, amplitude } = recorder.measuresOf(id);
  return { motion, period, amplitude };
}
