import type { InstanceInterlock } from '../../../interlock/instance-interlock.js';
import type { Order } from '../../../common/master-instance-messages.js';
import type { PendulumState } from '../../../../core/model/state-types.js';
import {
  DOUBLES_PER_FLIGHT,
  DOUBLES_PER_ROW,
  FIELD,
  flyRows,
  stateOfRow,
} from '../../../../core/dynamics/lone/rows-for-instances.js';
import { LIMITS } from '../../../../core/basics/limits.js';
import { AssemblyPortion } from './owned-assemblies.js';

const NONE = new Float64Array(0);

/** An instance's mechanisms of one simulation. */
export class Portion {
  generation = 0;
  time = 0;
  /** The lone pendulums as committed, at the start of the last window. */
  private rows = NONE;
  /** Where that window left them. It counts only once an order builds on it. */
  private windowEnd: Float64Array = NONE;

  private assemblies: AssemblyPortion | undefined;

  constructor(readonly interlock: InstanceInterlock) {}

  get isEmpty(): boolean {
    return this.rowCount === 0 && (this.assemblies?.isEmpty ?? true);
  }

  get rowCount(): number {
    return this.rows.length / DOUBLES_PER_ROW;
  }

  commit(order: Order): void {
    const { generation, time, rowCount, updates } = order;
    const { windowEnd, rows: before } = this;
    for (let from = 0, at = 0; from < windowEnd.length; from += DOUBLES_PER_FLIGHT, at += DOUBLES_PER_ROW) {
      before[at + FIELD.angle] = windowEnd[from];
      before[at + FIELD.angularVelocity] = windowEnd[from + 1];
    }
    if (rowCount !== this.rowCount) {
      this.rows = new Float64Array(rowCount * DOUBLES_PER_ROW);
      this.rows.set(before.subarray(0, this.rows.length));
    }
    const { rows } = this;
    for (let from = 0; from < updates.length; from += DOUBLES_PER_ROW) {
      const at = updates[from + FIELD.row] * DOUBLES_PER_ROW;
      for (let field = 0; field < DOUBLES_PER_ROW; field++) rows[at + field] = updates[from + field];
    }
    if (order.assemblies) this.assemblies ??= new AssemblyPortion();
    this.assemblies?.commit(order);
    this.generation = generation;
    this.time = time;
    this.windowEnd = NONE;
  }

  fly(ticks: number): Float64Array {
    const doublesPerTick = this.rowCount * DOUBLES_PER_FLIGHT;
    const rowsEnd = ticks * doublesPerTick;
    const doubleCount = rowsEnd + ticks * (this.assemblies?.doublesPerTick ?? 0);
    if (doubleCount * Float64Array.BYTES_PER_ELEMENT > LIMITS.messageBytes)
      throw new Error(`the flights of ${ticks} ticks would not fit in an answer`);
    const flights = new Float64Array(doubleCount);
    flyRows(this.rows, flights.subarray(0, rowsEnd));
    if (doubleCount > rowsEnd) this.assemblies?.fly(ticks, flights.subarray(rowsEnd));
    this.windowEnd = flights.subarray(rowsEnd - doublesPerTick, rowsEnd);
    return flights;
  }

  /** By id. */
  pendulums(): PendulumState[] {
    const lone = Array.from({ length: this.rowCount }, (_, row) => stateOfRow(this.rows, row));
    return lone.concat(this.assemblies?.pendulums() ?? []).sort((p, q) => p.id - q.id);
  }
}
