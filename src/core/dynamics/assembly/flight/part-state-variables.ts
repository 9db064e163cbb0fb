// Takes the parts' own states through a leg. Like the coordinates, they have its two ends with the bodies.
import type { OwnState } from '../../../parts/own-state.js';
import { valueAt } from '../../../series/polynomial.js';
import type { Lane, OutputPort } from '../../../series/program-inputs-outputs.js';
import type { Bodies } from '../../bodies/bodies.js';
import type { Cell, Stage } from '../../bodies/own-state-cells.js';

export class OwnStates {
  /** Those that have a series come first. */
  readonly ports: readonly OwnState[];
  readonly cells: readonly Cell[];
  readonly series: readonly OutputPort[];
  private readonly places: ReadonlyMap<OwnState, number>;

  constructor(bodies: Bodies, slots: ReadonlyMap<OwnState, number>) {
    const entries = [...slots].sort(([p], [q]) => Number(p.series === undefined) - Number(q.series === undefined));
    this.ports = entries.map(([state]) => state);
    this.cells = entries.map(([{ field }, slot]) => bodies.ownStates.cellOf(slot, field));
    this.series = this.ports.flatMap(({ series }) => series ?? []);
    this.places = new Map(this.ports.map((state, place) => [state, place]));
  }

  placeOf(state: OwnState): number {
    return this.places.get(state) ?? NaN;
  }

  /** From the start of the leg. */
  enter(lane: Lane): void {
    const { ports, cells } = this;
    for (let place = 0; place < ports.length; place++) lane.set(ports[place].start, cells[place].start);
  }

  advance(lane: Lane, terms: number, seconds: number): void {
    const { ports, series } = this;
    for (let place = 0; place < series.length; place++)
      lane.set(ports[place].start, valueAt(lane, series[place], terms, seconds));
  }

  /** From where a flight has ended. */
  take(lane: Lane, stage: Stage): void {
    const { ports, cells } = this;
    for (let place = 0; place < ports.length; place++) cells[place][stage] = lane.get(ports[place].start);
  }

  /** The end of the leg becomes the start of the next. */
  finish(): void {
    for (const cell of this.cells) cell.start = cell.end;
  }

  /** Both return where they stopped. */
  pack(out: Float64Array, from: number): number {
    this.cells.forEach(({ end }, place) => (out[from + place] = end));
    return from + this.cells.length;
  }

  adopt(packed: Float64Array, from: number): number {
    this.cells.forEach((cell, place) => (cell.end = packed[from + place]));
    return from + this.cells.length;
  }
}
