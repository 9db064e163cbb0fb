/** Draws from a seed, by a counter and an integer hash. */
export class SeededRandom {
  private counter: number;

  constructor(seed: number) {
    this.counter = Math.imul(seed + 1, 0x2c1b3c6d);
  }

  between(least: number, most: number): number {
    let bits = (this.counter = (this.counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    return least + (((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * (most - least);
  }

  /** `most` included. */
  whole(least: number, most: number): number {
    return Math.floor(this.between(least, most + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)];
  }

  /** Deals every item once before any comes again, so that a short drill meets them all. */
  dealer<Item>(items: readonly Item[]): () => Item {
    const left: Item[] = [];
    return () => {
      if (left.length === 0) left.push(...items);
      return left.splice(this.whole(0, left.length - 1), 1)[0];
    };
  }
}
