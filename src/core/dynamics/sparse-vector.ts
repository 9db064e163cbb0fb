import { lengthened } from '../basics/containers/packed-doubles.js';

/** By slot: its place in the one list that was last searched, if that list has it. Lists are mostly searched in turn. */
let places = new Float64Array(0);
let searched: BySlot | undefined;

/** Numbers by slot, such as a row of a Jacobian, in the order in which they came. A slot that is left out has 0. */
export class BySlot {
  readonly slots: number[] = [];
  readonly values: number[] = [];

  get(slot: number): number {
    const place = this.placeOf(slot);
    return place < 0 ? 0 : this.values[place];
  }

  add(slot: number, amount: number): this {
    const place = this.placeOf(slot);
    if (place >= 0) this.values[place] += amount;
    else {
      note(slot, this.slots.push(slot) - 1);
      this.values.push(amount);
    }
    return this;
  }

  /** For a slot that it does not have yet, without a search. */
  append(slot: number, value: number): void {
    if (searched === this) searched = undefined;
    this.slots.push(slot);
    this.values.push(value);
  }

  private placeOf(slot: number): number {
    const { slots } = this;
    if (searched !== this) {
      for (let place = 0; place < slots.length; place++) note(slots[place], place);
      // eslint-disable-next-line @typescript-eslint/no-this-alias -- It is kept, not passed to a closure.
      searched = this;
    }
    const place = slot < places.length ? places[slot] | 0 : slots.length;
    return place < slots.length && slots[place] === slot ? place : -1;
  }
}

function note(slot: number, place: number): void {
  if (slot >= places.length) places = lengthened(places, 2 * (slot + 1));
  places[slot] = place;
}
