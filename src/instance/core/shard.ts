import type { InstanceInterlock } from '../../interlock/instance-interlock.js';
import type { Order } from '../../model/lockstep.js';
import type { PendulumState } from '../../model/reports.js';
import { TICK_SECONDS } from '../../model/time.js';
import { flyToAngle } from '../../dynamics/simple/flight.js';
import { Motion } from '../../dynamics/simple/motion.js';
import { driveOf, stiffnessOf } from '../../dynamics/units.js';
import { DOUBLES_PER_FLIGHT, DOUBLES_PER_UPDATE, FIELD } from '../../coordinator/lockstep/packing.js';

const motion = new Motion();
const NONE = new Float64Array(0);

/** An instance's pendulums of one simulation. */
export class Shard {
  generation = 0;
  time = 0;
  /** As committed, at the start of the last window. Each row is laid out as an update. */
  private rows = NONE;
  /** Where that window left them. It counts only once an order builds on it. */
  private windowEnd: Float64Array = NONE;

  constructor(readonly interlock: InstanceInterlock) {}

  get pendulumCount(): number {
    return this.rows.length / DOUBLES_PER_UPDATE;
  }

  commit({ generation, time, rowCount, updates }: Order): void {
    const { windowEnd, rows: before } = this;
    for (let from = 0, at = 0; from < windowEnd.length; from += DOUBLES_PER_FLIGHT, at += DOUBLES_PER_UPDATE) {
      before[at + FIELD.angle] = windowEnd[from];
      before[at + FIELD.angularVelocity] = windowEnd[from + 1];
    }
    if (rowCount !== this.pendulumCount) {
      this.rows = new Float64Array(rowCount * DOUBLES_PER_UPDATE);
      this.rows.set(before.subarray(0, this.rows.length));
    }
    const { rows } = this;
    for (let from = 0; from < updates.length; from += DOUBLES_PER_UPDATE) {
      const at = updates[from + FIELD.row] * DOUBLES_PER_UPDATE;
      for (let field = 0; field < DOUBLES_PER_UPDATE; field++) rows[at + field] = updates[from + field];
    }
    this.generation = generation;
    this.time = time;
    this.windowEnd = NONE;
  }

  /** Tick by tick rather than row by row, so that the processor can overlap one flight with the next. */
  fly(ticks: number): Float64Array {
    const { rows } = this;
    const doublesPerTick = this.pendulumCount * DOUBLES_PER_FLIGHT;
    const flights = new Float64Array(ticks * doublesPerTick);
    for (let to = 0; to < flights.length;) {
      for (let at = 0; at < rows.length; at += DOUBLES_PER_UPDATE, to += DOUBLES_PER_FLIGHT) {
        if (to < doublesPerTick) motion.set(rows[at + FIELD.angle], rows[at + FIELD.angularVelocity]);
        else motion.set(flights[to - doublesPerTick], flights[to - doublesPerTick + 1]);
        const length = rows[at + FIELD.length];
        const drive = driveOf(rows[at + FIELD.torque], rows[at + FIELD.mass], length);
        flyToAngle(
          motion,
          stiffnessOf(rows[at + FIELD.gravity], length),
          rows[at + FIELD.damping],
          drive,
          TICK_SECONDS,
        );
        flights[to] = motion.angle;
        flights[to + 1] = motion.velocity;
        flights[to + 2] = motion.squares;
      }
    }
    this.windowEnd = flights.subarray(flights.length - doublesPerTick);
    return flights;
  }

  pendulums(): PendulumState[] {
    return Array.from({ length: this.pendulumCount }, (_, row) => {
      const [, id, pivotX, pivotY, angle, angularVelocity, length, mass, gravity, damping, torque, radius] =
        this.rows.subarray(row * DOUBLES_PER_UPDATE);
      const { sin, cos } = motion.set(angle, 0);
      const [x, y] = [pivotX + length * sin, pivotY - length * cos];
      return { id, pivotX, pivotY, angle, angularVelocity, length, mass, gravity, damping, torque, radius, x, y };
    });
  }
}
