// Which simulation should go to which kind of worker. Work that would hold the light worker up is refused there at once;
// this is the slower part, which goes by what the workers report.
import type { Entry } from './simulation-entry.js';
import type { Duty } from './worker-handle.js';

/** Of the wall time: above this a simulation is worth a core, and below the other it hardly troubles anyone. */
const BUSY_SHARE = 0.3;
const IDLE_SHARE = 0.02;
const FIRST_ABSENCE_MS = 2_000;
const LONGEST_ABSENCE_MS = 600_000;

const shareOf = ({ usage }: Entry): number => usage?.workShare ?? 0;
const isActive = (entry: Entry): boolean => entry.usage?.isPaced === true || shareOf(entry) > IDLE_SHARE;

/** It doubles each time, so that a simulation which is heavy now and then does not go to and fro. */
export function absenceMsAfter(evictionCount: number): number {
  return Math.min(LONGEST_ABSENCE_MS, FIRST_ABSENCE_MS * 2 ** (evictionCount - 1));
}

/** How bad a heavy worker with these simulations is for one more. A run in real time outweighs everything else. */
export function burdenOf(entries: readonly Entry[]): number {
  return entries.reduce(
    (sum, entry) => sum + (entry.usage?.isPaced ? 1e6 : 1 + 1e3 * (entry.heavyCount + shareOf(entry))),
    0,
  );
}

/** The move that one worker's simulations call for, if any. */
export function nextMove(
  duty: Duty,
  entries: readonly Entry[],
  { hasVacancy, nowMs }: { hasVacancy: boolean; nowMs: number },
): { entry: Entry; to: Duty } | undefined {
  const movable = entries.filter(
    ({ stage, usage, heavyCount }) => stage === 'settled' && usage?.isHolding === false && heavyCount === 0,
  );
  const calmedDown = movable.find(
    (entry) =>
      duty === 'heavy' && entry.usage?.isLight && shareOf(entry) < BUSY_SHARE && nowMs >= entry.keptAwayUntilMs,
  );
  if (calmedDown) return { entry: calmedDown, to: 'light' };
  if (!hasVacancy || entries.length < 2) return undefined;
  const activeCount = entries.filter(isActive).length;
  const crowded = movable.find(
    (entry) => (shareOf(entry) > BUSY_SHARE && activeCount > 1) || (duty === 'heavy' && entry.usage?.isPaced),
  );
  return crowded && { entry: crowded, to: 'heavy' };
}
