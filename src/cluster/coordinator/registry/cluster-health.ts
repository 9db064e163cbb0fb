import type { StoreAdmin } from '../history/store-interface.js';
import type { InstancePool } from '../instances/instance-pool.js';
import type { Logger } from '../io-interfaces.js';
import type { StopRelay } from '../relay/stop-relay.js';
import type { ClusterView } from '../worker-messages.js';
import type { Registry } from './registry.js';
import type { WorkerPool } from './worker-pool.js';

interface Watched {
  instances: InstancePool;
  relay: StopRelay;
  registry: Registry;
  workers: WorkerPool;
  store: StoreAdmin;
  logger: Logger;
}

/** How the instances, the broker and the disk are. It tells the workers, and the health service, of every change. */
export class ClusterHealth {
  private readonly listeners: (() => void)[] = [];
  private diskProblem: string | undefined;
  private isCheckingDisk = false;
  private isClosed = false;

  constructor(private readonly watched: Watched) {}

  /** Empty when healthy. */
  problems(): string[] {
    const { instances, relay } = this.watched;
    return [
      ...instances.problems(),
      ...(this.diskProblem === undefined ? [] : [this.diskProblem]),
      ...(relay.isBrokerUp ? [] : ['the MQTT broker is not connected']),
    ];
  }

  /** Whether each part that the master depends on is there, by the name that the health check gives it. */
  parts(): [name: string, isWell: boolean][] {
    const { instances, relay } = this.watched;
    return [
      ['broker', relay.isBrokerUp],
      ['disk', this.diskProblem === undefined],
      ...instances.peers.map(({ id, isReady }): [string, boolean] => [`instance-${id}`, isReady]),
    ];
  }

  view(): ClusterView {
    const { instances, relay } = this.watched;
    return {
      epoch: instances.epoch,
      isBrokerUp: relay.isBrokerUp,
      isAwaitingBacklog: relay.isAwaitingBacklog,
      instances: instances.peers.map(({ id, address, pid, restarts, problem }) => ({
        id,
        address,
        pid,
        restarts,
        problem,
      })),
      placement: instances.placement,
      problems: [...this.problems(), ...this.damageNotice()],
    };
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** With an id, that instance may have lost its portions. */
  announce(instanceId?: number): void {
    const view = this.view();
    for (const { commands } of this.watched.workers.all()) commands.updateCluster(view, instanceId);
    for (const listener of this.listeners) listener();
  }

  /** After a refusal, the store knows already. */
  async checkDisk({ isAfterRefusal = false } = {}): Promise<void> {
    if (this.isCheckingDisk) return;
    const { store, logger } = this.watched;
    this.isCheckingDisk = true;
    const problem = await (isAfterRefusal ? store.problem() : store.checkRoom());
    this.isCheckingDisk = false;
    if (problem === this.diskProblem || this.isClosed) return;
    this.diskProblem = problem;
    if (problem === undefined) logger.info('the store has room again');
    else logger.warn(problem);
    this.announce();
  }

  close(): void {
    this.isClosed = true;
  }

  /** It names none, since a token for one simulation must not learn of the others. */
  private damageNotice(): string[] {
    const count = this.watched.registry.all().filter(({ failure }) => failure).length;
    if (count === 0) return [];
    return [
      `${count === 1 ? 'another simulation is' : `${count} other simulations are`} damaged; ListSimulations says more`,
    ];
  }
}
