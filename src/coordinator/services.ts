import type { InstancePool } from './lockstep/instance-pool.js';
import type { Metrics } from './metrics.js';
import type { OpenStreams } from './open-streams.js';
import type { Bus, Clock, Logger } from './ports.js';
import type { Store } from './store-port.js';

/** What all of a master's simulations share. */
export interface Services {
  readonly cluster: string;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly bus: Bus;
  readonly pool: InstancePool;
  readonly streams: OpenStreams;
  readonly metrics: Metrics;
  readonly store: Store;
  /** For the simulations that are not durable. */
  readonly scratchStore: Store;
  readonly checkpointEveryMs: number;
  isBrokerUp: boolean;
  /** Of all simulations, so that a name used again never repeats a stopId. */
  stopCount: number;
}

/** Empty when the cluster is healthy. */
export function problemsOf({ pool, isBrokerUp }: Services): string[] {
  return [...pool.problems(), ...(isBrokerUp ? [] : ['the MQTT broker is not connected'])];
}
