import type { Answer } from '../../common/master-instance-messages.js';
import { PHYSICS_VERSION } from '../../../core/dynamics/physics-version.js';
import type { Cancel, Clock, InstanceLink, Logger } from '../io-interfaces.js';
import { InstancePeer } from './instance-peer.js';
import type { Placement } from './placement.js';

export const BEAT_MS = 300;
/** Long enough for PM2 to bring a dead instance back first. */
const MOVE_AFTER_MS = 3_000;

export interface PoolOptions {
  cluster: string;
  epoch: number;
  links: InstanceLink[];
  clock: Clock;
  logger: Logger;
  onAnswer(instanceId: number, answer: Answer): void;
  /** An instance has come or gone, and holds nothing; or, with no id, pendulums have moved between instances. */
  onChange(instanceId?: number): void;
  onBeat(): void;
  /** To be saved, so that the next master goes above it. */
  onEpoch(epoch: number): void;
}

/** The instances, and which of them owns which pendulum. */
export class InstancePool {
  readonly peers: InstancePeer[];
  epoch: number;
  placement: Placement;
  private cancelBeat: Cancel | undefined;

  constructor(private readonly options: PoolOptions) {
    const { cluster, links, clock, logger } = options;
    this.epoch = options.epoch;
    this.placement = { serial: 0, instanceCount: links.length, relieved: [], standIns: [] };
    this.peers = links.map(
      (link, id) =>
        new InstancePeer(id, link, {
          clock,
          logger,
          hello: (instanceId) => ({ cluster, epoch: this.epoch, physicsVersion: PHYSICS_VERSION, instanceId }),
          outrank: (epoch) => {
            if (epoch > this.epoch) options.onEpoch((this.epoch = epoch + 1));
          },
          onAnswer: (instanceId, answer) => options.onAnswer(instanceId, answer),
          onChange: (peer) => {
            this.place();
            options.onChange(peer.id);
          },
        }),
    );
  }

  open(): void {
    this.options.onEpoch(this.epoch);
    for (const peer of this.peers) peer.open();
    this.cancelBeat = this.options.clock.after(BEAT_MS, () => this.beat());
  }

  problems(): string[] {
    return this.peers.flatMap(({ id, address, problem }) =>
      problem === undefined ? [] : `instance ${id} at ${address}: ${problem}`,
    );
  }

  close(): void {
    this.cancelBeat?.();
  }

  private beat(): void {
    this.cancelBeat = this.options.clock.after(BEAT_MS, () => this.beat());
    for (const peer of this.peers) peer.beat();
    if (this.place()) this.options.onChange();
    this.options.onBeat();
  }

  /** Returns whether pendulums moved. */
  private place(): boolean {
    const nowMs = this.options.clock.monotonicMs();
    const overdue = this.peers
      .filter((peer) => !peer.isReady && nowMs - peer.awaySinceMs >= MOVE_AFTER_MS)
      .map(({ id }) => id);
    const standIns = this.peers.map(({ id }) => id).filter((id) => !overdue.includes(id));
    const relieved = standIns.length > 0 ? overdue : [];
    if (relieved.join() === this.placement.relieved.join()) return false;
    this.placement = { ...this.placement, serial: this.placement.serial + 1, relieved, standIns };
    if (relieved.length === 0) this.options.logger.info('every pendulum is back on its own instance');
    else
      this.options.logger.warn(
        `the pendulums of instance ${relieved.join(', ')} are on the other instances until it returns`,
      );
    return true;
  }
}
