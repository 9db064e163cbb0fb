import type { Store } from '../history/store-interface.js';
import type { BoundedLog } from '../logging/bounded-log.js';
import type { Clock } from '../io-interfaces.js';
import type { WorkerEvents, WorkerReport } from '../worker-messages.js';
import type { ClusterMirror } from './cluster-health-copy.js';
import type { HeldItems } from './memory-quota.js';
import type { Turns } from './time/fair-turns.js';

/** What all of a worker's simulations share. */
export interface Services {
  readonly clock: Clock;
  readonly logger: BoundedLog;
  readonly turns: Turns;
  readonly events: WorkerEvents;
  readonly cluster: ClusterMirror;
  readonly held: HeldItems;
  readonly store: Store;
  /** For the simulations that are not durable. */
  readonly scratchStore: Store;
  /** No device or controller can reach it, so a stop takes no time, and neither an ack nor a command is waited for. */
  readonly isAlone?: boolean;
  readonly checkpointEveryMs: number;
  /** The most work that this worker does in one go, in the units of basics/work-budget.ts. */
  readonly allowance: number;
  /** For the next report. */
  readonly timings: Pick<WorkerReport, 'tickSeconds' | 'ackTimings'>;
}
