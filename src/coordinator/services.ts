import type { InstancePool } from './lockstep/instance-pool.js';
import type { Bus, Clock, Logger } from './ports.js';

/** What all of a master's simulations share. */
export interface Services {
  readonly cluster: string;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly bus: Bus;
  readonly pool: InstancePool;
  isBrokerUp: boolean;
  /** Of all simulations, so that a name used again never repeats a stopId. */
  stopCount: number;
}
