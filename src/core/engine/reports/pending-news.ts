import type { Collision, EventRecord } from '../../model/state-types.js';

/** What has happened since it was last taken. */
export class News {
  readonly collisions: Collision[] = [];
  readonly events: EventRecord[] = [];
  readonly warnings: string[] = [];
  /** The collisions that make a stop at the present instant. */
  readonly stopFor: Collision[] = [];
  hasPaused = false;
}
