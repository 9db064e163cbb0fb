import { PendulumError } from '../../model/errors.js';
import type { Clock } from '../ports.js';
import { untilCalled } from '../simulation/change-signal.js';

const SLICE_MS = 2;

export function cancelledReplay(): PendulumError {
  return new PendulumError('CANCELLED', 'the call was cancelled while the past was computed again');
}

/** Cuts a long replay into slices of time, between which the simulations get their turn. */
export class ReplaySlices {
  private endMs: number;

  constructor(
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    this.endMs = clock.monotonicMs() + SLICE_MS;
  }

  /** Takes steps until one returns false. */
  async run(step: () => boolean): Promise<void> {
    do {
      if (this.clock.monotonicMs() >= this.endMs) {
        await untilCalled(this.signal, (wake) => this.clock.after(0, wake));
        this.endMs = this.clock.monotonicMs() + SLICE_MS;
      }
      if (this.signal.aborted) throw cancelledReplay();
    } while (step());
  }
}
