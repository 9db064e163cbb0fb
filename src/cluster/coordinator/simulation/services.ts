import type { Store } from '../history/store-port.js';
import type { BoundedLog } from '../logging/bounded-log.js';
import type { Clock } from '../ports.js';
import type { WorkerEvents, WorkerReport } from '../worker-port.js';
import type { ClusterMirror } from './cluster-mirror.js';
import type { HeldItems } from './held-items.js';
import type { Turns } from './time/turns.js';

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
  readonly checkpointEveryMs: number;
  /** The most work that this worker does in one go, in the units of model/work.ts. */
  readonly allowance: number;
  /** For the next report. */
  readonly timings: Pick<WorkerReport, 'tickSeconds' | 'ackTimings'>;
}
