// The calls that the main thread answers. None of them computes or reads anything large.
import type { z } from 'zod';
import type { Need } from '../calls/call-routing-traits.js';
import { checkedCall, type Checked } from '../calls/shared-request-fields.js';
import type { StoreAdmin } from '../history/store-interface.js';
import type { Clock } from '../io-interfaces.js';
import type { Holds } from '../relay/emergency-holds.js';
import type { ClusterHealth } from './cluster-health.js';
import type { Registry } from './registry.js';
import type { Tokens } from './tokens.js';
import type { WorkerPool } from './worker-pool.js';

export interface MasterParts {
  clock: Clock;
  registry: Registry;
  workers: WorkerPool;
  health: ClusterHealth;
  holds: Holds;
  tokens: Tokens;
  store: StoreAdmin;
  /** For the simulations that are not durable. */
  scratchStore: StoreAdmin;
  /** Of the copies that are being made. */
  claimedNames: Set<string>;
  metricsText(): Promise<string>;
  fork(simulation: string, name: string): Promise<unknown>;
}

export interface RegistryContext extends MasterParts {
  /** Of the simulation that the request is for. */
  name: string;
}

export function defineRegistryCall<Fields extends z.ZodRawShape, Response>(
  need: Need,
  fields: Fields,
  answer: (request: Checked<Fields>, context: RegistryContext) => Response,
) {
  return checkedCall(need, fields, answer);
}
