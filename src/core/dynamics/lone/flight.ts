import { kernel, MOTION, motions } from '../../kernel/kernel.js';
import { spend } from '../../basics/work-budget.js';
import type { Motion } from '../../basics/physics/body-motion.js';
import { readLane } from './legs.js';

/** In 1/s², 1/s and rad/s². */
export interface LoneForces {
  stiffness: number;
  damping: number;
  drive: number;
}

/** The free flight of a lone pendulum that need be in no simulation. Past `MAX_PACE` it ends in NaN. */
export function fly(motion: Motion, stiffness: number, damping: number, drive: number, seconds: number): void {
  motions.fill(0);
  motions[MOTION.angle] = motion.angle;
  motions[MOTION.velocity] = motion.velocity;
  motions[MOTION.sin] = motion.sin;
  motions[MOTION.cos] = motion.cos;
  spend(kernel.flyAlone(stiffness, damping, drive, seconds));
  readLane(0, motion);
}
