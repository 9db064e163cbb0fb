import { type Block, takeBlock, type Tenant } from './memory-arena.js';
import { memory, variableOf } from './kernel.js';

/** Room for the broad phase's `Sweeping`, which takes 25. */
const HEADER_BYTES = 64;
/** Each column has room for the spare slot before its first, and stays aligned for two lanes. */
const LEADING_SLOTS = 2;
const SLOTS_PER_CACHE_LINE = 8;

export type Views<Double extends string, Integer extends string> = Record<Double, Float64Array> &
  Record<Integer, Int32Array>;

/** A column that has the name of one of the kernel's variables is the one that it points at. */
export interface Layout<Double extends string, Integer extends string> {
  doubles: readonly Double[];
  integers: readonly Integer[];
}

let tableInUse: { isInUse: boolean } | undefined;

/**
 * Columns of numbers by slot, in one block of the arena. The kernel works on one table at a time, which is the last whose
 * `use` was called. Using another may move this one, so its views hold only until then.
 */
export class Table<Double extends string, Integer extends string> implements Tenant {
  /** While true, `views` may be read with no call of `use`. */
  isInUse = false;
  views: Views<Double, Integer>;
  capacity = 0;
  private block: Block | undefined;
  /** Its bytes, while it is out of the arena. */
  private movedOut: Uint8Array | undefined;
  private pointers: [variable: { value: number }, address: number][] = [];

  constructor(private readonly layout: Layout<Double, Integer>) {
    this.views = this.moveIn(SLOTS_PER_CACHE_LINE - LEADING_SLOTS, false);
  }

  use(): Views<Double, Integer> {
    if (this.movedOut) this.views = this.moveIn(this.capacity, true);
    for (const [variable, address] of this.pointers) variable.value = address;
    if (tableInUse) tableInUse.isInUse = false;
    this.isInUse = true;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- It is kept, not passed to a closure.
    tableInUse = this;
    return this.views;
  }

  /** New slots are all zeros. */
  growTo(slotCount: number): void {
    if (slotCount <= this.capacity) return;
    // An odd number of lines, or one slot's numbers would all compete for the same place in the processor's cache.
    const lines = Math.ceil((slotCount + LEADING_SLOTS) / SLOTS_PER_CACHE_LINE) | 1;
    this.moveOut();
    this.views = this.moveIn(lines * SLOTS_PER_CACHE_LINE - LEADING_SLOTS, false);
  }

  moveOut(): void {
    const { block } = this;
    if (!block) return;
    this.movedOut = new Uint8Array(memory.buffer, block.address, this.bytesFor(this.capacity)).slice();
    block.tenant = this.block = undefined;
    this.isInUse = false;
  }

  private moveIn(capacity: number, isReturn: boolean): Views<Double, Integer> {
    const { layout, movedOut } = this;
    this.block = takeBlock(this, this.bytesFor(capacity), isReturn);
    const { address } = this.block;
    const { buffer } = memory;
    const bytes = new Uint8Array(buffer, address, this.bytesFor(capacity)).fill(0);
    if (movedOut) bytes.set(movedOut.subarray(0, HEADER_BYTES));
    const views: [string, Float64Array][] = [];
    this.pointers = [];
    this.point('header', address);
    let [from, to] = [HEADER_BYTES, HEADER_BYTES];
    const lay = (name: string, View: typeof Float64Array | typeof Int32Array): void => {
      const size = View.BYTES_PER_ELEMENT;
      if (movedOut) bytes.set(movedOut.subarray(from, (from += size * (LEADING_SLOTS + this.capacity))), to);
      const firstAddress = address + to + size * LEADING_SLOTS;
      views.push([name, new (View as typeof Float64Array)(buffer, firstAddress, capacity)]);
      this.point(name, firstAddress);
      to += size * (LEADING_SLOTS + capacity);
    };
    for (const name of layout.doubles) lay(name, Float64Array);
    for (const name of layout.integers) lay(name, Int32Array);
    this.capacity = capacity;
    this.movedOut = undefined;
    return Object.fromEntries(views) as Views<Double, Integer>;
  }

  private point(name: string, address: number): void {
    const variable = variableOf(name);
    if (variable) this.pointers.push([variable, address]);
  }

  private bytesFor(capacity: number): number {
    const { doubles, integers } = this.layout;
    return HEADER_BYTES + (LEADING_SLOTS + capacity) * (8 * doubles.length + 4 * integers.length);
  }
}
