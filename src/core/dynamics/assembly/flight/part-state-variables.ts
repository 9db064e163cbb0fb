// Takes the parts' own states through a leg. Like the coordinates, they have its two ends in the bodies' columns.
import type { OwnState } from '../../../parts/part.js';
import type { Lane } from '../../../series/program-inputs-outputs.js';
import type { Bodies } from '../../bodies/bodies.js';
import type { Stage } from '../../bodies/body-number-columns.js';
import type { StateEntry } from '../../mechanism.js';

export class OwnStates {
  readonly entries: readonly StateEntry[];
  readonly ports: readonly OwnState[];
  private readonly places: ReadonlyMap<OwnState, number>;

  constructor(
    private readonly bodies: Bodies,
    slots: ReadonlyMap<OwnState, number>,
  ) {
    this.entries = [...slots].map(([{ field }, slot]) => ({ slot, field }));
    this.ports = [...slots.keys()];
    this.places = new Map(this.ports.map((state, place) => [state, place]));
  }

  placeOf(state: OwnState): number {
    return this.places.get(state) ?? NaN;
  }

  get(place: number, stage: Stage): number {
    const { slot, field } = this.entries[place];
    return this.bodies.ownState(field, stage)[slot];
  }

  /** From the start of the leg. */
  enter(lane: Lane): void {
    this.ports.forEach(({ start }, place) => lane.set(start, this.get(place, 'start')));
  }

  advance(lane: Lane, terms: number, seconds: number): void {
    const { values, stride } = lane;
    for (const { start, series } of this.ports) {
      const at = lane.at(series);
      let value = 0;
      for (let k = terms - 1; k >= 0; k--) value = value * seconds + values[at + stride * k];
      lane.set(start, value);
    }
  }

  /** From where a flight has ended. */
  take(lane: Lane, stage: Stage): void {
    this.ports.forEach(({ start }, place) => this.set(place, stage, lane.get(start)));
  }

  copy(from: Stage, to: Stage): void {
    this.ports.forEach((_, place) => this.set(place, to, this.get(place, from)));
  }

  /** Both return where they stopped. */
  pack(out: Float64Array, from: number): number {
    this.ports.forEach((_, place) => (out[from + place] = this.get(place, 'end')));
    return from + this.ports.length;
  }

  adopt(packed: Float64Array, from: number): number {
    this.ports.forEach((_, place) => this.set(place, 'end', packed[from + place]));
    return from + this.ports.length;
  }

  private set(place: number, stage: Stage, value: number): void {
    const { slot, field } = this.entries[place];
    this.bodies.ownState(field, stage)[slot] = value;
  }
}
