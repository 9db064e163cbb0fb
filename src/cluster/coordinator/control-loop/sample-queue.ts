import type { PendulumError } from '../../../core/basics/errors.js';
import type { LoopSample } from '../../../core/model/control-loop-types.js';
import { ChangeSignal } from '../simulation/change-signal.js';
import { LONGEST_UNSENT_MS, type Timing } from './missed-sample-tally.js';

/** Enough for the samples of a stall to follow it. A reader that is further behind gets only the latest. */
const MOST_QUEUED_SAMPLES = 256;
const MOST_QUEUED_BODIES = 1_024;
const STALE_MS = 250;

export interface Outgoing {
  sample: LoopSample;
  timing: Timing;
}

/** The samples on their way to one Control stream, or to the broker. */
export class Listener {
  readonly changes = new ChangeSignal();
  failure: PendulumError | undefined;
  private readonly queue: Outgoing[] = [];
  /** When it took the samples that it has yet to send. */
  private busySinceMs: number | undefined;

  constructor(readonly kind: 'stream' | 'mqtt') {}

  /** A broker that does not read is no fault of the controller's. */
  hasStoppedReading(nowMs: number): boolean {
    return this.kind === 'stream' && nowMs - (this.busySinceMs ?? nowMs) > LONGEST_UNSENT_MS;
  }

  offer(outgoing: Outgoing): void {
    const { queue } = this;
    const { pendulums, carts } = outgoing.sample;
    const mostCount = Math.min(MOST_QUEUED_SAMPLES, MOST_QUEUED_BODIES / (pendulums.length + carts.length));
    // In lockstep, what is still queued has been answered, or is this very sample.
    if (outgoing.timing.periodMs === undefined) this.clear();
    else if (queue.length >= mostCount) queue.shift();
    queue.push(outgoing);
    this.changes.raise();
  }

  clear(): void {
    this.queue.length = 0;
  }

  /** All that are waiting, so that a backlog costs one trip to the main thread, and does not feed itself. */
  take(nowMs: number): Outgoing[] {
    const { queue } = this;
    while (queue.length > 1 && nowMs - queue[0].timing.dueAtMs > STALE_MS) queue.shift();
    this.busySinceMs = queue.length > 0 ? nowMs : undefined;
    return queue.splice(0);
  }
}
