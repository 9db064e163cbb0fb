const [STOP_COUNT, GENERATION, FIRST_ITEM_COUNT] = [0, 1, 2];

/** The few numbers that all of a master's threads share without sending a message. */
export class SharedCounters {
  private readonly values: BigInt64Array;

  constructor(readonly buffer: ArrayBufferLike) {
    this.values = new BigInt64Array(buffer);
  }

  static forWorkers(workerCount: number): SharedCounters {
    // A plain page has no shared memory, and needs none: all its workers are on one thread.
    const Memory = typeof SharedArrayBuffer === 'undefined' ? ArrayBuffer : SharedArrayBuffer;
    return new SharedCounters(new Memory((FIRST_ITEM_COUNT + workerCount) * BigInt64Array.BYTES_PER_ELEMENT));
  }

  /** Of all simulations, so that a name used again never repeats a stopId. */
  get stopCount(): number {
    return Number(Atomics.load(this.values, STOP_COUNT));
  }

  nextStopId(epoch: number): string {
    return `${epoch}-${this.raise(STOP_COUNT)}`;
  }

  /** For an order to an instance. It must rise even when the simulation has moved to another worker. */
  nextGeneration(): number {
    return this.raise(GENERATION);
  }

  /** Bodies, events and vertices, in all workers. */
  get itemCount(): number {
    let count = 0;
    for (let index = FIRST_ITEM_COUNT; index < this.values.length; index++)
      count += Number(Atomics.load(this.values, index));
    return count;
  }

  setItemCount(workerIndex: number, count: number): void {
    Atomics.store(this.values, FIRST_ITEM_COUNT + workerIndex, BigInt(count));
  }

  private raise(index: number): number {
    return Number(Atomics.add(this.values, index, 1n)) + 1;
  }
}
