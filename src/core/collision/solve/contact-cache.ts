import { lengthened } from '../../basics/containers/packed-doubles.js';
import { indexOfAnchor, type Anchor } from '../geometry/contact-point-identity.js';
import { CACHE_FRAMES } from '../tolerances.js';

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

export const NO_POINTS: readonly CachedPoint[] = [];

/** Expired entries are used again when the pair next touches, so they are let go only now and then. */
const FRAMES_BETWEEN_SWEEPS = 512;

/** A `key` or a `next` of 0 is none. `next` is where the list's next record begins. */
const FIELD = { key: 0, b: 1, frame: 2, revision: 3, next: 4 } as const;
const FIELD_COUNT = 5;
const NONE = -1;

/**
 * Remembers the pairs that touched lately, and their forces, from which the next resting solve starts. A pair is
 * named by its key, and listed under `a`, its first body's slot. The records are bare numbers: each slot's first
 * is at its own place, so that most lookups wait for memory once, and the rest come after all those.
 */
export class ContactCache {
  frame = 0;
  private records = new Float64Array(0);
  private slotCount = 0;
  private usedLength = 0;
  /** By where the record begins, for those that have any. */
  private readonly points = new Map<number, readonly CachedPoint[]>();
  /** The last frame in which a force was noted. */
  private pressedInFrame = -1;

  advanceFrame(): void {
    this.frame++;
  }

  expireOldEntries(): void {
    if (this.frame % FRAMES_BETWEEN_SWEEPS === 0) this.layOut(this.slotCount);
  }

  /** The bodies' latest revision when the pair last touched; 0 if that was not lately. */
  revisionOf(key: number, a: number): number {
    const at = this.findLive(key, a);
    return at === NONE ? 0 : this.records[at + FIELD.revision];
  }

  /** Those that carried a force in the pair's last resting solve. */
  pointsOf(key: number, a: number): readonly CachedPoint[] {
    return this.points.size === 0 ? NO_POINTS : (this.points.get(this.findLive(key, a)) ?? NO_POINTS);
  }

  /** The cached force at each of the pair's points. */
  forcesAt(key: number, a: number, anchors: readonly Anchor[]): number[] {
    const forces = anchors.map(() => 0);
    for (const point of this.pointsOf(key, a)) forces[indexOfAnchor(point, anchors)] += point.force;
    return forces;
  }

  /** Notes that the pair touches in this frame. Its forces stay as they were, unless `points` is given. */
  touch(key: number, a: number, b: number, revision: number, points = this.pointsOf(key, a)): void {
    this.put(key, a, b, this.frame, revision, points);
    if (points.length > 0) this.pressedInFrame = this.frame;
  }

  /** The pairs that carried a force in this frame, by key. */
  pressing(): CacheEntry[] {
    if (this.pressedInFrame !== this.frame) return [];
    return this.liveEntries()
      .filter(([, { frame, points }]) => frame === this.frame && points.length > 0)
      .sort(byKey)
      .map(([, entry]) => entry);
  }

  snapshot(): ContactCacheSnapshot {
    return { frame: this.frame, entries: this.liveEntries().sort(byKey) };
  }

  /** For a new cache. */
  restore({ frame, entries }: ContactCacheSnapshot): void {
    this.frame = this.pressedInFrame = frame;
    this.putAll(entries);
  }

  private putAll(entries: ContactCacheSnapshot['entries']): void {
    for (const [key, { a, b, frame, revision, points }] of entries) this.put(key, a, b, frame, revision, points);
  }

  private put(
    key: number,
    a: number,
    b: number,
    frame: number,
    revision: number,
    points: readonly CachedPoint[],
  ): void {
    let at = this.find(key, a);
    if (at === NONE) at = this.add(a);
    const { records } = this;
    records[at + FIELD.key] = key;
    records[at + FIELD.b] = b;
    records[at + FIELD.frame] = frame;
    records[at + FIELD.revision] = revision;
    if (points.length > 0) this.points.set(at, points);
    else if (this.points.size > 0) this.points.delete(at);
  }

  private find(key: number, a: number): number {
    const { records } = this;
    if (a >= this.slotCount) return NONE;
    let at = a * FIELD_COUNT;
    while (records[at + FIELD.key] !== key) if ((at = records[at + FIELD.next] | 0) === 0) return NONE;
    return at;
  }

  private findLive(key: number, a: number): number {
    const at = this.find(key, a);
    return at !== NONE && this.isLive(at) ? at : NONE;
  }

  private add(a: number): number {
    if (a >= this.slotCount) this.layOut(Math.ceil(1.25 * (a + 1)));
    const firstAt = a * FIELD_COUNT;
    if (this.records[firstAt + FIELD.key] === 0) return firstAt;
    const at = this.usedLength;
    this.usedLength += FIELD_COUNT;
    if (this.usedLength > this.records.length)
      this.records = lengthened(this.records, Math.ceil(1.25 * this.usedLength));
    this.records[at + FIELD.next] = this.records[firstAt + FIELD.next];
    return (this.records[firstAt + FIELD.next] = at);
  }

  /** Afresh, with only the live entries. */
  private layOut(slotCount: number): void {
    const kept = this.liveEntries();
    this.slotCount = slotCount;
    this.usedLength = slotCount * FIELD_COUNT;
    this.records = new Float64Array(this.usedLength);
    this.points.clear();
    this.putAll(kept);
  }

  private isLive(at: number): boolean {
    return this.frame - this.records[at + FIELD.frame] <= CACHE_FRAMES;
  }

  /** By slot. */
  private liveEntries(): ContactCacheSnapshot['entries'] {
    const { records } = this;
    const entries: ContactCacheSnapshot['entries'] = [];
    for (let a = 0; a < this.slotCount; a++) {
      let at = a * FIELD_COUNT;
      if (records[at + FIELD.key] === 0) continue;
      do {
        if (!this.isLive(at)) continue;
        const points = this.points.get(at) ?? NO_POINTS;
        entries.push([
          records[at + FIELD.key],
          {
            a,
            b: records[at + FIELD.b],
            frame: records[at + FIELD.frame],
            revision: records[at + FIELD.revision],
            points,
          },
        ]);
      } while ((at = records[at + FIELD.next]) !== 0);
    }
    return entries;
  }
}

const byKey = ([p]: [number, CacheEntry], [q]: [number, CacheEntry]): number => p - q;
