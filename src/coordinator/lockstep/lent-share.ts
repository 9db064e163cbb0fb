import type { Bodies } from '../../collision/bodies.js';
import { motionAt, planStep, setStepEnd } from '../../collision/steps.js';
import { TICK_SECONDS } from '../../model/time.js';
import { Motion } from '../../physics/flight.js';
import { DOUBLES_PER_FLIGHT, DOUBLES_PER_UPDATE } from './packing.js';

const OUTDATED = -1;
const motion = new Motion();

/**
 * The master's record of what one instance holds of one simulation. A flight from the instance is used only while its
 * pendulum is, bit for bit, where the instance has it; so nothing needs to tell the record that it is out of date.
 */
export class LentShare {
  /** By row. */
  slots: number[] = [];
  /** Of the last order; 0 if the next must be a load. */
  generation = 0;
  /** The instance may hold pendulums of the simulation. */
  isLoaded = false;
  /** The present window's, once they have come. */
  flights: Float64Array | undefined;
  private angles: number[] = [];
  private velocities: number[] = [];
  private revisions: number[] = [];

  /** The rows in which the instance differs from the bodies at `atSeconds`; all of them for a load. */
  takeUpdates(bodies: Bodies, atSeconds: number): Float64Array {
    const { slots, angles, velocities, revisions } = this;
    revisions.length = this.generation === 0 ? 0 : Math.min(revisions.length, slots.length);
    const stale: number[] = [];
    slots.forEach((slot, row) => {
      const { angle, velocity } = motionAt(bodies, slot, atSeconds, motion);
      if (revisions[row] === bodies.revision[slot] && angles[row] === angle && velocities[row] === velocity) return;
      angles[row] = angle;
      velocities[row] = velocity;
      revisions[row] = bodies.revision[slot];
      stale.push(row);
    });

    const { rank, pivotX, pivotY, length, mass, gravity, damping, torque, radius } = bodies;
    const updates = new Float64Array(stale.length * DOUBLES_PER_UPDATE);
    stale.forEach((row, index) => {
      const s = slots[row];
      const fields = [
        row,
        rank[s],
        pivotX[s],
        pivotY[s],
        angles[row],
        velocities[row],
        length[s],
        mass[s],
        gravity[s],
        damping[s],
        torque[s],
        radius[s],
      ];
      updates.set(fields, index * DOUBLES_PER_UPDATE);
    });
    return updates;
  }

  /** Plans the window's tick of that index, and returns how many pendulums had to be flown here. */
  planTick(bodies: Bodies, flights: Float64Array, tickIndex: number): number {
    const { slots, angles, velocities, revisions } = this;
    let outdatedCount = 0;
    for (
      let row = 0, at = tickIndex * slots.length * DOUBLES_PER_FLIGHT;
      row < slots.length;
      row++, at += DOUBLES_PER_FLIGHT
    ) {
      const slot = slots[row];
      if (
        revisions[row] === bodies.revision[slot] &&
        angles[row] === bodies.angle[slot] &&
        velocities[row] === bodies.velocity[slot]
      ) {
        motion.set((angles[row] = flights[at]), (velocities[row] = flights[at + 1]));
        motion.squares = flights[at + 2];
        setStepEnd(bodies, slot, TICK_SECONDS, motion);
      } else {
        revisions[row] = OUTDATED;
        outdatedCount++;
        planStep(bodies, slot, bodies.freeDrive[slot], TICK_SECONDS);
      }
    }
    return outdatedCount;
  }
}
