import type { News, Simulation } from '../engine/simulation.js';
import { LISTED } from '../model/limits.js';
import { compareInstants, type Instant } from '../model/time.js';

export type EndedBy = 'target' | 'collision' | 'finish' | 'pause' | 'stop';

/** One call's move through time. It is plain data, kept as the call's receipt, so that a retry can carry it on. */
export interface Advance {
  target: Instant;
  untilCollision: boolean;
  skipsEvents: boolean;
  lineage: number;
  requestId?: string;
  /** It has met the collisions numbered above the first of these, up to the second. */
  collisionsAfter: number;
  collisionsUpTo: number;
  eventIds: number[];
  eventsExecuted: number;
  endedBy?: EndedBy;
}

export function noteNews(advance: Advance, { collisions, events, hasPaused }: News): void {
  advance.collisionsUpTo = collisions.at(-1)?.number ?? advance.collisionsUpTo;
  for (const { id, status } of events) {
    if (advance.eventIds.length < LISTED.events) advance.eventIds.push(id);
    if (status === 'executed') advance.eventsExecuted++;
  }
  if (hasPaused) advance.endedBy = 'pause';
}

export function endOf(advance: Advance, { control, now }: Simulation): EndedBy | undefined {
  if (control.isFinished) return 'finish';
  if (advance.endedBy) return advance.endedBy;
  if (!control.isRunning) return 'stop';
  if (advance.untilCollision && advance.collisionsUpTo > advance.collisionsAfter) return 'collision';
  return compareInstants(now, advance.target) >= 0 ? 'target' : undefined;
}
