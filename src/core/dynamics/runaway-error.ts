import { PendulumError } from '../basics/errors.js';
import { MAX_PACE } from './lone/speed-bounds.js';

/** A flight could not follow the motion. */
export class Runaway extends PendulumError {
  constructor(name: string) {
    super('FAILED_PRECONDITION', `${name} moves faster than ${MAX_PACE} rad/s, which is past what can be simulated`);
  }
}
