// The two ways in which a simulation ends on one worker, to go on elsewhere.
import { PendulumError } from '../../../core/basics/errors.js';

/** It is not on this worker. The main thread sends the call on, so no caller ever sees this. */
export class Relocation extends Error {
  /** `progress` is plain data from which the call can go on. */
  constructor(readonly progress?: unknown) {
    super('the simulation has moved to another worker');
  }
}

/** It is in no state to go on, and is to be taken up from the store. */
export class Crash extends PendulumError {
  constructor(
    simulation: string,
    readonly reason: string,
  ) {
    super('UNAVAILABLE', `simulation "${simulation}" has failed (${reason}), and is being recovered; try again`);
  }
}
