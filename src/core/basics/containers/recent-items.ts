/** The latest items of an endless list, addressed by their place in the whole list. */
export class Recent<Item> {
  private items: Item[] = [];
  /** How many of `items` have expired; they are removed in batches. */
  private expiredCount = 0;
  private removedCount = 0;

  constructor(private readonly capacity: number) {}

  /** The place of the oldest item kept. */
  get start(): number {
    return this.removedCount + this.expiredCount;
  }

  /** How many there have been. */
  get end(): number {
    return this.removedCount + this.items.length;
  }

  /** Returns the item that this one pushes out. */
  push(item: Item): Item | undefined {
    this.items.push(item);
    if (this.end - this.start <= this.capacity) return undefined;
    const expired = this.items[this.expiredCount++];
    if (this.expiredCount > this.capacity / 4) this.restartAt(this.start, this.slice());
    return expired;
  }

  at(place: number): Item {
    return this.items[place - this.removedCount];
  }

  slice(from = 0, to = Infinity): Item[] {
    return this.items.slice(Math.max(from, this.start) - this.removedCount, Math.max(to - this.removedCount, 0));
  }

  restartAt(start: number, items: readonly Item[] = []): void {
    this.items = [...items];
    this.removedCount = start;
    this.expiredCount = 0;
  }
}
