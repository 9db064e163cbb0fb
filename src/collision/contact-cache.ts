import { indexOfAnchor, type Anchor } from './anchor.js';
import { CACHE_FRAMES } from './tolerances.js';

export interface CachedPoint extends Anchor {
  x: number;
  y: number;
  normalX: number;
  normalY: number;
  force: number;
}

export interface CacheEntry {
  a: number;
  b: number;
  /** The frame in which the pair last touched. */
  frame: number;
  /** The bodies' latest revision then, which tells whether an event has changed either since. */
  revision: number;
  /** The points that carried a force in the last resting solve. */
  points: readonly CachedPoint[];
}

export interface ContactCacheSnapshot {
  frame: number;
  entries: [key: number, entry: CacheEntry][];
}

const NO_POINTS: readonly CachedPoint[] = [];

/** Remembers the pairs that touched lately, and their forces, from which the next resting solve starts. */
export class ContactCache {
  frame = 0;
  private entries = new Map<number, CacheEntry>();

  get size(): number {
    return this.entries.size;
  }

  advanceFrame(): void {
    this.frame++;
  }

  expireOldEntries(): void {
    if (this.entries.size === 0) return;
    this.entries.forEach((entry, key) => {
      if (this.frame - entry.frame > CACHE_FRAMES) this.entries.delete(key);
    });
  }

  get(key: number): Readonly<CacheEntry> | undefined {
    return this.entries.get(key);
  }

  /** The cached force at each of the pair's points. */
  forcesAt(key: number, anchors: readonly Anchor[]): number[] {
    const forces = anchors.map(() => 0);
    for (const point of this.entries.get(key)?.points ?? NO_POINTS)
      forces[indexOfAnchor(point, anchors)] += point.force;
    return forces;
  }

  /** Notes that the pair touches in this frame. Its forces stay as they were, unless `points` is given. */
  touch(key: number, a: number, b: number, revision: number, points?: readonly CachedPoint[]): void {
    this.entries.set(key, {
      a,
      b,
      frame: this.frame,
      revision,
      points: points ?? this.entries.get(key)?.points ?? NO_POINTS,
    });
  }

  /** The pairs that carried a force in this frame, by key. */
  pressing(): Readonly<CacheEntry>[] {
    return [...this.entries]
      .filter(([, entry]) => entry.frame === this.frame && entry.points.length > 0)
      .sort(([p], [q]) => p - q)
      .map(([, entry]) => entry);
  }

  snapshot(): ContactCacheSnapshot {
    return { frame: this.frame, entries: [...this.entries] };
  }

  restore({ frame, entries }: ContactCacheSnapshot): void {
    this.frame = frame;
    this.entries = new Map(entries);
  }
}
