import type { Instances } from '../instances/instances-interface.js';
import { ownerOf } from '../instances/placement.js';
import type { SharedCounters } from '../shared-counters.js';
import type { ClusterView, WorkerEvents } from '../worker-messages.js';

/** A worker's copy of what the main thread knows of the broker and the instances. */
export class ClusterMirror implements Instances {
  readonly peers: Instances['peers'];

  constructor(
    public view: ClusterView,
    private readonly counters: SharedCounters,
    events: Pick<WorkerEvents, 'onOrder'>,
  ) {
    const isReady = (id: number): boolean => this.view.instances[id].problem === undefined;
    this.peers = view.instances.map(({ id }) => ({
      get isReady() {
        return isReady(id);
      },
      send: (order) => events.onOrder(id, order),
    }));
  }

  get placement(): number {
    return this.view.placement.serial;
  }

  ownerOf(pendulumId: number): number {
    return ownerOf(this.view.placement, pendulumId);
  }

  nextGeneration(): number {
    return this.counters.nextGeneration();
  }

  nextStopId(): string {
    return this.counters.nextStopId(this.view.epoch);
  }
}
