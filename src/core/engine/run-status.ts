import type { Instant } from '../basics/time.js';

/** A run's state apart from its bodies and events. Snapshots hold it as it is. */
export interface Control {
  isRunning: boolean;
  isFinished: boolean;
  isManual: boolean;
  timeScale: number;
  pauseReason?: string;
  isSkipping: boolean;
  /** The instant of the last start or reset, at which a collision makes no stop. */
  quietAt?: Instant;
  /** A stop-and-reset is showing its contact; the return follows before anything else happens. */
  isReturnDue: boolean;
  returnsInTick: number;
  collisionCount: number;
  stopCount: number;
  eventsExecuted: number;
  /** By id: how often a moving pendulum has been given a new length from outside the scenario, and when last. */
  lengthJumps?: Readonly<Partial<Record<number, { count: number; seconds: number }>>>;
  /** When the run parted from what its scenario gives from time 0. Nothing in the run depends on it. */
  editedAtSeconds?: number;
  warnings: readonly string[];
}
