import type { Simulation } from '../../../../core/engine/simulation.js';
import type { News } from '../../../../core/engine/reports/pending-news.js';
import { LISTED } from '../../../../core/basics/limits.js';
import { compareInstants, type Target } from '../../../../core/basics/time.js';

export type EndedBy = 'target' | 'collision' | 'finish' | 'pause' | 'stop';

/** One call's move through time. It is plain data, kept as the call's receipt, so that a retry can carry it on. */
export interface Advance {
  target: Target;
  untilCollision: boolean;
  skipsEvents: boolean;
  /** It has given every body a new input, so the instances would have to be sent them all. */
  isPacked?: true;
  lineage: number;
  requestId?: string;
  /** It has met the collisions numbered above the first of these, up to the second. */
  collisionsAfter: number;
  collisionsUpTo: number;
  eventIds: number[];
  /** Those that fell due after `eventIds` was full. */
  eventsLeftOut?: number;
  eventsExecuted: number;
  endedBy?: EndedBy;
}

export function noteNews(advance: Advance, { collisions, events, hasPaused }: News): void {
  advance.collisionsUpTo = collisions.at(-1)?.number ?? advance.collisionsUpTo;
  for (const { id, status } of events) {
    if (advance.eventIds.length < LISTED.events) advance.eventIds.push(id);
    else advance.eventsLeftOut = (advance.eventsLeftOut ?? 0) + 1;
    if (status === 'executed') advance.eventsExecuted++;
  }
  if (hasPaused) advance.endedBy = 'pause';
}

/** If the advance is to go on, its target is where to. */
export function endOf(advance: Advance, simulation: Simulation): EndedBy | undefined {
  const { control, now } = simulation;
  if (control.isFinished) return 'finish';
  if (advance.endedBy) return advance.endedBy;
  if (!control.isRunning) return 'stop';
  if (advance.untilCollision && advance.collisionsUpTo > advance.collisionsAfter) return 'collision';
  advance.target = simulation.aim(advance.target);
  return compareInstants(now, advance.target) >= 0 ? 'target' : undefined;
}
