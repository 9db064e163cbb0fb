import type { PendulumError } from '../../model/errors.js';
import type { InstancePool } from '../lockstep/instance-pool.js';
import type { Metrics } from '../registry/metrics.js';
import type { OpenStreams } from './open-streams.js';
import type { Clock, Logger } from '../ports.js';
import type { StopRelay } from '../relay/stop-relay.js';
import type { Store } from '../history/store-port.js';

/** What all of a master's simulations share. */
export interface Services {
  readonly cluster: string;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly pool: InstancePool;
  readonly streams: OpenStreams;
  readonly metrics: Metrics;
  readonly store: Store;
  /** For the simulations that are not durable. */
  readonly scratchStore: Store;
  readonly checkpointEveryMs: number;
  readonly relay: StopRelay;
  /** The stored simulations that could not be taken up, and what a call on each is told. */
  readonly damaged: Map<string, PendulumError>;
}

/** Empty when the cluster is healthy. */
export function problemsOf({ pool, store, relay }: Services): string[] {
  const diskProblem = store.problem();
  return [
    ...pool.problems(),
    ...(diskProblem === undefined ? [] : [diskProblem]),
    ...(relay.isBrokerUp ? [] : ['the MQTT broker is not connected']),
  ];
}
