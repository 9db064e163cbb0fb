// A controller that cannot work at all says nothing about the plants, so it ends the sweep after a few runs.
import { PendulumError } from '../../../core/basics/errors.js';
import type { Outcome } from '../run-one-point.js';

/** One that fails at once on half of the plants gets so far in 1 sweep of 256. */
const MOST_RUNS = 8;
/** Each of these has cost a long wait. */
const MOST_SILENT_RUNS = 2;

export class EarlyBreakdowns {
  private count = 0;
  private goesOn: boolean;

  /** A sweep of a few runs has nothing to spare. */
  constructor(runCount: number) {
    this.goesOn = runCount <= MOST_RUNS;
  }

  /** Throws once the first runs have all broken down at their first answers. */
  take({ earlyError }: Outcome): void {
    this.goesOn ||= !earlyError;
    if (this.goesOn || !earlyError) return;
    const { code, message } = earlyError;
    if (++this.count < (code === 'DEADLINE_EXCEEDED' ? MOST_SILENT_RUNS : MOST_RUNS)) return;
    throw new PendulumError(
      code,
      `the sweep is given up, since each of the first ${this.count} runs broke down at once: ${message}`,
    );
  }
}
