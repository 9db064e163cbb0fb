// A simulation lists its latest 100,000 collisions, which are 8 MB. Each checkpoint stores those since the one before, and
// a replay finds the rest again. So only the rest is in memory, and the others are read from the store when asked for.
import { CollisionLog, collisionsIn, partOfSpan, type CollisionSpan } from '../../../core/model/collision-log.js';
import { KEPT } from '../../../core/basics/limits.js';
import type { Collision } from '../../../core/model/state-types.js';
import type { Store } from './store-interface.js';

interface Shelf {
  store: Store;
  name: string;
}

/** Addressed by their place among all of a run's collisions, which is one less than their number. */
export class PastCollisions {
  /** Of the oldest one that there is, once the store has been asked. */
  private firstPlace: number | undefined;

  /** `shelf` has those before `recent`. */
  constructor(
    private recent: CollisionLog,
    private shelf?: Shelf,
  ) {}

  /** The place of the oldest one listed. */
  get start(): number {
    const { recent, shelf } = this;
    this.firstPlace ??= shelf?.store.firstCollisionPlace(shelf.name, recent.start) ?? recent.start;
    return Math.max(this.firstPlace, this.end - KEPT.collisions);
  }

  /** How many there have been. */
  get end(): number {
    return this.recent.end;
  }

  get inMemoryCount(): number {
    return this.recent.end - this.recent.start;
  }

  push(collision: Collision): void {
    this.recent.push(collision);
  }

  /** Oldest first, and read as they are needed. Nothing may change meanwhile. */
  *between(from = 0, to = Infinity): Generator<Collision> {
    for (const span of this.spans(from, to)) yield* collisionsIn(span);
  }

  /** The same, as packed copies. */
  *spans(from: number, to = Infinity): Generator<CollisionSpan> {
    const { recent, shelf } = this;
    let place = from < recent.start ? Math.max(from, this.start) : from;
    while (shelf && place < Math.min(to, recent.start)) {
      const span = partOfSpan(shelf.store.collisionsAround(shelf.name, place), place, Math.min(to, recent.start));
      place = span.lastNumber;
      yield span;
    }
    const rest = recent.packedFrom(place, to);
    if (rest) yield rest;
  }

  /** What a store lacks once it has been cut back to that count. It may also have pruned some that are listed here. */
  missingAfterCut(store: Store, name: string, count: number): CollisionSpan[] {
    const older = count > 0 ? this.spans(0, store.firstCollisionPlace(name, count)) : [];
    return [...older, ...this.spans(Math.max(0, count))];
  }

  /** Call once the store has all that are listed, up to that count. */
  leaveTo(store: Store, name: string, count: number): void {
    this.shelf = { store, name };
    if (count > this.recent.start) this.recent = logOf(count, this.between(count));
  }

  /** For as long as the store's past may change under it. */
  takeIntoMemory(): void {
    this.recent = logOf(this.start, this.between());
    this.shelf = undefined;
  }
}

function logOf(firstPlace: number, collisions: Iterable<Collision>): CollisionLog {
  const log = new CollisionLog(KEPT.collisions, firstPlace);
  for (const collision of collisions) log.push(collision);
  return log;
}

export function collisionsEndingAt(count: number, latest: readonly Collision[] = []): PastCollisions {
  return new PastCollisions(logOf(count - latest.length, latest));
}

/** As they were at a checkpoint with that count. */
export function storedCollisions(store: Store, name: string, count: number): PastCollisions {
  return new PastCollisions(logOf(count, []), { store, name });
}
