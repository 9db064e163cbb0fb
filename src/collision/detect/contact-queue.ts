import { Heap } from '../../model/heap.js';
import type { Bodies } from '../../dynamics/bodies.js';

/** A contact foreseen between two bodies or, with `b` equal to `a`, the end of a step that stops short of the tick's. */
export interface Foreseen {
  atSeconds: number;
  a: number;
  b: number;
  key: number;
  serial: number;
}

/** What is due in this tick, earliest first. It follows from the bodies' steps, so snapshots leave it out. */
export class ContactQueue {
  private readonly heap = new Heap<Foreseen>(
    (p, q) => p.atSeconds < q.atSeconds || (p.atSeconds === q.atSeconds && p.key < q.key),
  );
  /** By slot: entries with a lower serial were foreseen for a step that the body is no longer on. */
  private validFrom = new Float64Array(0);
  private nextSerial = 0;

  constructor(private readonly bodies: Bodies) {}

  add(atSeconds: number, a: number, b: number): void {
    this.heap.push({ atSeconds, a, b, key: this.bodies.pairKey(a, b), serial: this.nextSerial++ });
  }

  dropThoseOf(slot: number): void {
    if (slot >= this.validFrom.length) {
      const grown = new Float64Array(2 * this.bodies.slotCount);
      grown.set(this.validFrom);
      this.validFrom = grown;
    }
    this.validFrom[slot] = this.nextSerial;
  }

  /** The earliest, if it is due by then. */
  firstDueBy(atSeconds: number): Foreseen | undefined {
    for (let next = this.heap.peek(); next && next.atSeconds <= atSeconds; next = this.heap.peek()) {
      if (this.isValidFor(next.a, next) && this.isValidFor(next.b, next)) return next;
      this.heap.removeFirst();
    }
    return undefined;
  }

  /** The same, which it removes. */
  takeDueBy(atSeconds: number): Foreseen | undefined {
    const due = this.firstDueBy(atSeconds);
    if (due) this.heap.removeFirst();
    return due;
  }

  clear(): void {
    this.heap.clear();
  }

  private isValidFor(slot: number, { serial }: Foreseen): boolean {
    return slot >= this.validFrom.length || serial >= this.validFrom[slot];
  }
}
