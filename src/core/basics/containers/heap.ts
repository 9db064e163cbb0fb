/** A binary min-heap. With a total order, what it pops does not depend on the order of the pushes. */
export class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly isBefore: (a: Item, b: Item) => boolean) {}

  peek(): Item | undefined {
    return this.items.length > 0 ? this.items[0] : undefined;
  }

  push(item: Item): void {
    const { items } = this;
    let index = items.length;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (!this.isBefore(item, items[parent])) break;
      items[index] = items[parent];
      index = parent;
    }
    items[index] = item;
  }

  removeFirst(): void {
    const { items } = this;
    const last = items.pop();
    if (last === undefined || items.length === 0) return;
    let index = 0;
    for (let child = 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && this.isBefore(items[child + 1], items[child])) child++;
      if (!this.isBefore(items[child], last)) break;
      items[index] = items[child];
      index = child;
    }
    items[index] = last;
  }

  clear(): void {
    if (this.items.length > 0) this.items.length = 0;
  }
}
