import type { Bodies } from '../../../core/dynamics/bodies/bodies.js';
import { motionAt } from '../../../core/dynamics/lone/legs.js';
import { Motion } from '../../../core/basics/physics/body-motion.js';
import { DOUBLES_PER_FLIGHT, DOUBLES_PER_ROW, FIELD } from '../../../core/dynamics/lone/rows-for-instances.js';
import { PENDULUM_NUMBERS } from '../../../core/model/pendulum-fields.js';
import { spend } from '../../../core/basics/work-budget.js';
import { AssemblyMirror } from './assemblies-held-by-instance.js';

const OUTDATED = -1;
const motion = new Motion();

/**
 * The master's record of what one instance holds of one simulation. A flight from the instance is used only while its
 * pendulum is, bit for bit, where the instance has it; so nothing needs to tell the record that it is out of date.
 */
export class PortionMirror {
  /** The lone pendulums, by row. */
  slots: number[] = [];
  readonly assemblies = new AssemblyMirror();
  /** Those in assemblies too. */
  pendulumCount = 0;
  /** Of the last order; 0 if the next must be a load. */
  generation = 0;
  /** The instance may hold pendulums of the simulation. */
  isLoaded = false;
  /** The present window's, once they have come. */
  flights: Float64Array | undefined;
  private angles = new Float64Array(0);
  private velocities = new Float64Array(0);
  private revisions = new Float64Array(0);

  get isEmpty(): boolean {
    return this.slots.length + this.assemblies.leads.length === 0;
  }

  /** In an answer to the last order. */
  get doublesPerTick(): number {
    return this.slots.length * DOUBLES_PER_FLIGHT + this.assemblies.doublesPerTick;
  }

  /** The rows in which the instance differs from the bodies at `atSeconds`; all of them for a load. */
  takeUpdates(bodies: Bodies, atSeconds: number): Float64Array {
    if (this.revisions.length !== this.slots.length) this.resize();
    const { slots, angles, velocities, revisions } = this;
    if (this.generation === 0) revisions.fill(OUTDATED);
    const staleRows: number[] = [];
    for (let row = 0; row < slots.length; row++) {
      const slot = slots[row];
      const { angle, velocity } = motionAt(bodies, slot, atSeconds, motion);
      if (revisions[row] === bodies.revision[slot] && angles[row] === angle && velocities[row] === velocity) continue;
      angles[row] = angle;
      velocities[row] = velocity;
      revisions[row] = bodies.revision[slot];
      staleRows.push(row);
    }
    return this.updatesOf(bodies, staleRows);
  }

  /** Fills in the flights of the window's tick of that index, and returns how many pendulums had to be flown here. */
  fillTick(bodies: Bodies, flights: Float64Array, tickIndex: number, ticks: number): number {
    const { slots, angles, velocities, revisions } = this;
    const { revision, angle, velocity, endAngle, endVelocity, endSquares, listed } = bodies;
    let outdatedCount = 0;
    let at = tickIndex * slots.length * DOUBLES_PER_FLIGHT;
    for (let row = 0; row < slots.length; row++, at += DOUBLES_PER_FLIGHT) {
      const slot = slots[row];
      if (revisions[row] === revision[slot] && angles[row] === angle[slot] && velocities[row] === velocity[slot]) {
        endAngle[slot] = angles[row] = flights[at];
        endVelocity[slot] = velocities[row] = flights[at + 1];
        endSquares[slot] = flights[at + 2];
      } else {
        revisions[row] = OUTDATED;
        listed[outdatedCount++] = slot;
      }
    }
    spend(bodies.kernel.flyListedToTickEnd(outdatedCount));
    const from = ticks * slots.length * DOUBLES_PER_FLIGHT + tickIndex * this.assemblies.doublesPerTick;
    return outdatedCount + this.assemblies.fillTick(bodies, flights, from);
  }

  private updatesOf(bodies: Bodies, rows: readonly number[]): Float64Array {
    const updates = new Float64Array(rows.length * DOUBLES_PER_ROW);
    const { slots } = this;
    for (const field of PENDULUM_NUMBERS) {
      const column = bodies.given[field];
      for (let index = 0, at = FIELD[field]; index < rows.length; index++, at += DOUBLES_PER_ROW)
        updates[at] = column[slots[rows[index]]];
    }
    for (let index = 0, at = 0; index < rows.length; index++, at += DOUBLES_PER_ROW) {
      const row = rows[index];
      updates[at + FIELD.row] = row;
      updates[at + FIELD.id] = bodies.rank[slots[row]];
      updates[at + FIELD.angle] = this.angles[row];
      updates[at + FIELD.angularVelocity] = this.velocities[row];
    }
    return updates;
  }

  /** New rows have revision 0, which no body has. */
  private resize(): void {
    const resized = (column: Float64Array) => {
      const result = new Float64Array(this.slots.length);
      result.set(column.subarray(0, result.length));
      return result;
    };
    this.angles = resized(this.angles);
    this.velocities = resized(this.velocities);
    this.revisions = resized(this.revisions);
  }
}
