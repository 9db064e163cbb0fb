import { hashOf } from '../../../core/engine/report-world-state.js';
import { PHYSICS_VERSION } from '../../../core/dynamics/physics-version.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { NEVER, secondsOf, type Instant } from '../../../core/basics/time.js';
import { Past, type PlacedMoment } from './past-reader.js';
import { Unfollowable } from './replay-across-versions.js';
import type { Store } from './store-interface.js';

/**
 * A simulation as it was at its last commit. If another physics version was killed after its latest checkpoint, every
 * command since is applied at its time, but the state is what today's physics makes of them.
 */
export function storedPresentOf(store: Store, name: string): { moment: PlacedMoment; isOfOtherPhysics: boolean } {
  const past = new Past(store, name, []);
  const checkpoint = past.checkpointBy(NEVER);
  const { replay, entries, moment } = past.wayFrom(checkpoint, NEVER);
  const last = entries.at(-1);
  const { world, control } = checkpoint.snapshot;
  const isOfOtherPhysics = checkpoint.physicsVersion !== PHYSICS_VERSION;
  // Later hashes may differ for a correction, but nothing has been computed yet that could explain this one.
  const mark = isOfOtherPhysics ? past.markOf(checkpoint) : undefined;
  if (mark?.stateHash !== undefined && mark.stateHash !== hashOf(replay.simulation.world)) throw brokenJournal(mark.at);
  try {
    replay.runTo(last?.at ?? { ...world.now, isReturnDue: control.isReturnDue });
  } catch (error) {
    if (!(error instanceof Unfollowable)) throw error;
    const advice = 'start the release that stored it, end that with `pendulum down`, and upgrade again';
    throw new PendulumError('DATA_LOSS', `${error.message}; ${advice}`);
  }
  if (isOfOtherPhysics || last === undefined || last.stateHash === hashOf(replay.simulation.world))
    return { moment: moment(), isOfOtherPhysics };
  throw brokenJournal(last.at);
}

const brokenJournal = (at: Instant): PendulumError =>
  new PendulumError('DATA_LOSS', `its journal does not lead to the hash that it had at ${secondsOf(at)} s`);
