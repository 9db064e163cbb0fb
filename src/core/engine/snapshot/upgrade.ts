import { FromNewerRelease, PendulumError } from '../../basics/errors.js';
import { SNAPSHOT_VERSION, type SimulationSnapshot, type StoredSnapshot } from './format.js';
import { fromVersion1 } from './from-version-1.js';

/** By the version that each reads. Each gives the next, and leaves what it is given alone. */
const UPGRADERS: Partial<Record<number, (snapshot: never) => StoredSnapshot>> = {
  1: fromVersion1,
  // Version 3 only added to it: parts' fields, states and terms of the ledger.
  2: (snapshot: StoredSnapshot) => ({ ...snapshot, version: 3 }),
};

export function upgraded(snapshot: StoredSnapshot): SimulationSnapshot {
  const { version = 1 } = snapshot;
  if (version === SNAPSHOT_VERSION) return snapshot as SimulationSnapshot;
  if (version > SNAPSHOT_VERSION)
    throw new FromNewerRelease(
      `its snapshot has version ${version}, from a newer release; this one reads up to ${SNAPSHOT_VERSION}`,
    );
  const upgrader = UPGRADERS[version];
  if (!upgrader) throw new PendulumError('DATA_LOSS', `no snapshot has version ${version}`);
  return upgraded(upgrader(snapshot as never));
}
