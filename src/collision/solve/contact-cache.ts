import { indexOfAnchor, type Anchor } from '../geometry/anchor.js';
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

class Link implements CacheEntry {
  b = 0;
  frame = 0;
  revision = 0;
  points = NO_POINTS;

  constructor(
    readonly key: number,
    readonly a: number,
    public next: Link | undefined,
  ) {}
}

/**
 * Remembers the pairs that touched lately, and their forces, from which the next resting solve starts. A pair is
 * named by its key, and listed under `a`, its first body's slot.
 */
export class ContactCache {
  frame = 0;
  private readonly firstLinks: (Link | undefined)[] = [];
  /** The last frame in which a force was noted. */
  private pressedInFrame = -1;

  get size(): number {
    return this.liveLinks().length;
  }

  advanceFrame(): void {
    this.frame++;
  }

  expireOldEntries(): void {
    if (this.frame % FRAMES_BETWEEN_SWEEPS !== 0) return;
    const kept = this.liveLinks();
    this.firstLinks.fill(undefined);
    for (const link of kept) {
      link.next = this.firstLinks[link.a];
      this.firstLinks[link.a] = link;
    }
  }

  get(key: number, a: number): Readonly<CacheEntry> | undefined {
    const link = this.find(key, a);
    return link && this.isLive(link) ? link : undefined;
  }

  /** The cached force at each of the pair's points. */
  forcesAt(key: number, a: number, anchors: readonly Anchor[]): number[] {
    const forces = anchors.map(() => 0);
    for (const point of this.get(key, a)?.points ?? NO_POINTS) forces[indexOfAnchor(point, anchors)] += point.force;
    return forces;
  }

  /** Notes that the pair touches in this frame. Its forces stay as they were, unless `points` is given. */
  touch(key: number, a: number, b: number, revision: number, points?: readonly CachedPoint[]): void {
    const link = this.find(key, a) ?? this.add(key, a);
    link.points = points ?? (this.isLive(link) ? link.points : NO_POINTS);
    link.b = b;
    link.frame = this.frame;
    link.revision = revision;
    if (link.points.length > 0) this.pressedInFrame = this.frame;
  }

  /** The pairs that carried a force in this frame, by key. */
  pressing(): Readonly<CacheEntry>[] {
    if (this.pressedInFrame !== this.frame) return [];
    return this.liveLinks()
      .filter(({ frame, points }) => frame === this.frame && points.length > 0)
      .sort(byKey);
  }

  snapshot(): ContactCacheSnapshot {
    const links = this.liveLinks().sort(byKey);
    return {
      frame: this.frame,
      entries: links.map(({ key, a, b, frame, revision, points }) => [key, { a, b, frame, revision, points }]),
    };
  }

  /** For a new cache. */
  restore({ frame, entries }: ContactCacheSnapshot): void {
    this.frame = this.pressedInFrame = frame;
    for (const [key, entry] of entries) Object.assign(this.add(key, entry.a), entry);
  }

  private find(key: number, a: number): Link | undefined {
    let link = a < this.firstLinks.length ? this.firstLinks[a] : undefined;
    while (link && link.key !== key) link = link.next;
    return link;
  }

  private add(key: number, a: number): Link {
    const { firstLinks } = this;
    while (firstLinks.length <= a) firstLinks.push(undefined);
    return (firstLinks[a] = new Link(key, a, firstLinks[a]));
  }

  private isLive({ frame }: Link): boolean {
    return this.frame - frame <= CACHE_FRAMES;
  }

  private liveLinks(): Link[] {
    const links: Link[] = [];
    for (const first of this.firstLinks)
      for (let link = first; link; link = link.next) if (this.isLive(link)) links.push(link);
    return links;
  }
}

const byKey = (p: Link, q: Link): number => p.key - q.key || p.a - q.a;
