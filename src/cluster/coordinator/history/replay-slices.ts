import { PendulumError } from '../../../core/basics/errors.js';
import { untilCalled } from '../simulation/change-signal.js';
import type { Services } from '../simulation/shared-services.js';
import { SLICE_MS } from '../simulation/time/fair-turns.js';

export function cancelledReplay(): PendulumError {
  return new PendulumError('CANCELLED', 'the call was cancelled while the past was computed again');
}

/** Cuts a long replay into slices of time, for which it takes turns with the simulations. */
export class ReplaySlices {
  private endMs: number;

  constructor(
    private readonly services: Pick<Services, 'clock' | 'turns'>,
    private readonly signal: AbortSignal,
  ) {
    this.endMs = services.clock.monotonicMs() + SLICE_MS;
  }

  /** Takes steps until one returns false. */
  async run(step: () => boolean): Promise<void> {
    const { clock, turns } = this.services;
    do {
      if (clock.monotonicMs() >= this.endMs) {
        await untilCalled(this.signal, (wake) => turns.waitForSlice(wake));
        this.endMs = clock.monotonicMs() + SLICE_MS;
      }
      if (this.signal.aborted) throw cancelledReplay();
    } while (step());
  }
}
