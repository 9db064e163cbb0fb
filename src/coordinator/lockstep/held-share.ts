import type { InstanceInterlock } from '../../interlock/instance-interlock.js';
import type { Order } from '../../model/lockstep.js';
import type { PendulumState } from '../../model/reports.js';
import { TICK_SECONDS } from '../../model/time.js';
import { fly, Motion } from '../../physics/flight.js';
import { driveOf, stiffnessOf } from '../../physics/units.js';
import { DOUBLES_PER_FLIGHT, DOUBLES_PER_UPDATE, ROW_FIELDS } from './packing.js';

type Row = Record<(typeof ROW_FIELDS)[number], number>;

/** An instance's pendulums of one simulation. */
export class HeldShare {
  generation = 0;
  time = 0;
  /** As committed: at the start of the last window. */
  private readonly rows: Row[] = [];
  /** Where that window left them. It counts only once an order builds on it. */
  private windowEnd: Float64Array = new Float64Array(0);

  constructor(readonly interlock: InstanceInterlock) {}

  get pendulumCount(): number {
    return this.rows.length;
  }

  commit({ generation, time, rowCount, updates }: Order): void {
    const { rows, windowEnd } = this;
    for (let row = 0; row * DOUBLES_PER_FLIGHT < windowEnd.length; row++) {
      rows[row].angle = windowEnd[row * DOUBLES_PER_FLIGHT];
      rows[row].angularVelocity = windowEnd[row * DOUBLES_PER_FLIGHT + 1];
    }
    rows.length = Math.min(rows.length, rowCount);
    for (let at = 0; at < updates.length; at += DOUBLES_PER_UPDATE) {
      const [row, id, pivotX, pivotY, angle, angularVelocity, length, mass, gravity, damping, torque, radius] =
        updates.subarray(at);
      rows[row] = { id, pivotX, pivotY, angle, angularVelocity, length, mass, gravity, damping, torque, radius };
    }
    this.generation = generation;
    this.time = time;
    this.windowEnd = new Float64Array(0);
  }

  fly(ticks: number): Float64Array {
    const doublesPerTick = this.rows.length * DOUBLES_PER_FLIGHT;
    const flights = new Float64Array(ticks * doublesPerTick);
    const motion = new Motion();
    this.rows.forEach(({ angle, angularVelocity, length, mass, gravity, damping, torque }, row) => {
      const stiffness = stiffnessOf(gravity, length);
      const drive = driveOf(torque, mass, length);
      motion.set(angle, angularVelocity);
      for (let at = row * DOUBLES_PER_FLIGHT; at < flights.length; at += doublesPerTick) {
        fly(motion, stiffness, damping, drive, TICK_SECONDS);
        flights[at] = motion.angle;
        flights[at + 1] = motion.velocity;
        flights[at + 2] = motion.squares;
      }
    });
    this.windowEnd = flights.slice(flights.length - doublesPerTick);
    return flights;
  }

  pendulums(): PendulumState[] {
    const motion = new Motion();
    return this.rows.map((row) => {
      const { sin, cos } = motion.set(row.angle, 0);
      return { ...row, x: row.pivotX + row.length * sin, y: row.pivotY - row.length * cos };
    });
  }
}
