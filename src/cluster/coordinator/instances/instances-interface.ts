import type { Order } from '../../common/master-instance-messages.js';

/** The instances, as a simulation sees them. */
export interface Instances {
  /** By id. */
  readonly peers: readonly { readonly isReady: boolean; send(order: Order): void }[];
  /** Rises when `ownerOf` changes. */
  readonly placement: number;
  ownerOf(pendulumId: number): number;
  nextGeneration(): number;
}
