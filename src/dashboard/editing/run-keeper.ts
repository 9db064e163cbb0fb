// Undo brings a run back from a checkpoint, since a rewind keeps what happened at its very time, and cannot cross a load.
import { messageOf } from '../../core/basics/errors.js';
import type { Link } from '../session.js';
import { whenHeldUp } from './held-up.js';

/** A checkpoint's name, or why there is none. */
export type KeptRun = { name: string } | { problem: string };

const PREFIX = 'page-undo-';
/** Of all pages together, which leaves most of a simulation's checkpoints to its users. */
const MOST_KEPT = 20;

export const TOO_OLD = `only the runs of the last ${MOST_KEPT} changes are kept`;

async function create(link: Link): Promise<KeptRun> {
  const { checkpoints } = await link.call('ListCheckpoints', {});
  const own = checkpoints.filter(({ name }) => name.startsWith(PREFIX));
  for (const { name } of own.slice(0, 1 - MOST_KEPT)) await dropRun(link, { name });
  const name = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join('-');
  await link.call('CreateCheckpoint', { name });
  return { name };
}

/** Never rejects: a change is made even if it cannot be wholly undone. */
export function keepRun(link: Link): Promise<KeptRun> {
  return new Promise((resolve) => {
    // A checkpoint waits its turn, and a load or a rewind must get past a step that is stuck.
    const callOff = whenHeldUp(link, () => resolve({ problem: 'the simulation was too busy to keep it' }));
    create(link)
      .finally(callOff)
      .then(resolve, (error: unknown) => resolve({ problem: messageOf(error) }));
  });
}

/** One that is left behind goes when it is among the oldest. */
export async function dropRun(link: Link, run: KeptRun): Promise<void> {
  if ('name' in run) await link.call('DeleteCheckpoint', { name: run.name }).catch(() => undefined);
}
