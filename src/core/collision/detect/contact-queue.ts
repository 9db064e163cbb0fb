import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { lengthened } from '../../basics/containers/packed-doubles.js';

/** A contact foreseen between two bodies or, with `b` equal to `a`, the end of a leg that stops short of the tick's. */
export class Foreseen {
  atSeconds = NaN;
  key = NaN;
  a = 0;
  b = 0;
}

const FIELD = { atSeconds: 0, key: 1, a: 2, b: 3, serial: 4 } as const;
const FIELD_COUNT = 5;
/** Their columns fit a processor's second cache. */
const MOST_BODIES_IN_CACHE = 2_000;

/**
 * What is due in this tick, earliest first. It follows from the bodies' legs, so snapshots leave it out. It is a binary
 * heap of bare numbers: as objects, a large scene's would be scattered, and live long enough to slow the collector.
 */
export class ContactQueue {
  private heap = new Float64Array(4 * FIELD_COUNT);
  private count = 0;
  private nextSerial = 0;
  private readonly due = new Foreseen();

  constructor(private readonly bodies: Bodies) {}

  add(atSeconds: number, a: number, b: number): void {
    if ((this.count + 2) * FIELD_COUNT > this.heap.length) this.heap = lengthened(this.heap, 2 * this.heap.length);
    // It waits just past the end while its place is made.
    const waiting = ++this.count;
    const at = waiting * FIELD_COUNT;
    const { heap } = this;
    heap[at + FIELD.atSeconds] = atSeconds;
    heap[at + FIELD.key] = this.bodies.pairKey(a, b);
    heap[at + FIELD.a] = a;
    heap[at + FIELD.b] = b;
    heap[at + FIELD.serial] = this.nextSerial++;
    let index = waiting - 1;
    for (; index > 0 && this.isBefore(waiting, (index - 1) >> 1); index = (index - 1) >> 1)
      this.move((index - 1) >> 1, index);
    this.move(waiting, index);
  }

  dropThoseOf(slot: number): void {
    this.bodies.firstValidSerial[slot] = this.nextSerial;
  }

  hasAnyDueBy(atSeconds: number): boolean {
    const { heap } = this;
    const { firstValidSerial } = this.bodies;
    while (this.count > 0 && heap[FIELD.atSeconds] <= atSeconds) {
      const serial = heap[FIELD.serial];
      if (serial >= firstValidSerial[heap[FIELD.a]] && serial >= firstValidSerial[heap[FIELD.b]]) return true;
      this.removeFirst();
    }
    return false;
  }

  /** Infinity if nothing is due. */
  earliestSeconds(): number {
    return this.hasAnyDueBy(Infinity) ? this.heap[FIELD.atSeconds] : Infinity;
  }

  /** Removes the earliest, if it is due by then. What it returns holds until the next call. */
  takeDueBy(atSeconds: number): Foreseen | undefined {
    const { heap, due } = this;
    const isLarge = this.bodies.slotCount > MOST_BODIES_IN_CACHE;
    if (isLarge && this.count > 0 && heap[FIELD.atSeconds] <= atSeconds)
      this.bodies.kernel.warmUp(heap[FIELD.a], heap[FIELD.b]);
    if (!this.hasAnyDueBy(atSeconds)) return undefined;
    due.atSeconds = heap[FIELD.atSeconds];
    due.key = heap[FIELD.key];
    due.a = heap[FIELD.a] | 0;
    due.b = heap[FIELD.b] | 0;
    this.removeFirst();
    return due;
  }

  clear(): void {
    this.count = 0;
  }

  private removeFirst(): void {
    const last = --this.count;
    let index = 0;
    for (let child = 1; child < last; child = 2 * index + 1) {
      if (child + 1 < last) child += Number(this.isBefore(child + 1, child));
      if (!this.isBefore(child, last)) break;
      this.move(child, index);
      index = child;
    }
    this.move(last, index);
  }

  private isBefore(p: number, q: number): boolean {
    const { heap } = this;
    const lead = heap[q * FIELD_COUNT + FIELD.atSeconds] - heap[p * FIELD_COUNT + FIELD.atSeconds];
    return lead === 0 ? heap[p * FIELD_COUNT + FIELD.key] < heap[q * FIELD_COUNT + FIELD.key] : lead > 0;
  }

  private move(from: number, to: number): void {
    const { heap } = this;
    const fromAt = from * FIELD_COUNT;
    const toAt = to * FIELD_COUNT;
    heap[toAt + FIELD.atSeconds] = heap[fromAt + FIELD.atSeconds];
    heap[toAt + FIELD.key] = heap[fromAt + FIELD.key];
    heap[toAt + FIELD.a] = heap[fromAt + FIELD.a];
    heap[toAt + FIELD.b] = heap[fromAt + FIELD.b];
    heap[toAt + FIELD.serial] = heap[fromAt + FIELD.serial];
  }
}
