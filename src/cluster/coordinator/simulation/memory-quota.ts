import { CLUSTER_CALLER } from '../../common/caller-identity.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { COST, foresee } from '../../../core/basics/work-budget.js';
import type { SharedCounters } from '../shared-counters.js';

/** Of the master's limit, for the streams of one simulation's token. Its first may always be opened. */
const MOST_SHARE_OF_A_TOKEN = 0.1;

/** This worker's part of the bodies, events and vertices that a master holds, in simulations and for slow readers. */
export class HeldItems {
  private count = 0;
  /** Room that the call under way has been promised, which another worker must not take meanwhile. */
  private promisedCount = 0;
  private readonly streamCounts = new Map<string, number>();

  constructor(
    private readonly counters: SharedCounters,
    private readonly workerIndex: number,
  ) {}

  /** Also ends any promise of room. */
  add(itemCount: number): void {
    if (itemCount === 0 && this.promisedCount === 0) return;
    this.count += itemCount;
    this.promisedCount = 0;
    this.counters.setItemCount(this.workerIndex, this.count);
  }

  /** Throws unless the master can hold so many more, once it lets `replacedCount` go. */
  requireRoom(itemCount: number, replacedCount = 0): void {
    foresee(COST.item * itemCount);
    const addedCount = itemCount - replacedCount;
    if (addedCount <= 0) return;
    // Promised first, so that of two workers that ask at once, at least one sees the other.
    this.promisedCount = addedCount;
    this.counters.setItemCount(this.workerIndex, this.count + addedCount);
    const heldCount = this.counters.itemCount - addedCount;
    if (heldCount + addedCount <= LIMITS.heldItems) return;
    this.add(0);
    throw new PendulumError(
      'RESOURCE_EXHAUSTED',
      `the master holds ${heldCount} bodies, events and vertices, and this would add ${addedCount}; at most ${LIMITS.heldItems} are allowed, so delete a simulation or close a stream`,
    );
  }

  /** Counts what a call keeps in memory until its signal aborts, which it does when the call ends. */
  holdFor({ caller, signal }: { caller: string; signal: AbortSignal }, itemCount: number): void {
    const ownCount = this.streamCounts.get(caller) ?? 0;
    const mostCount = MOST_SHARE_OF_A_TOKEN * LIMITS.heldItems;
    if (caller !== CLUSTER_CALLER && ownCount > 0 && ownCount + itemCount > mostCount) {
      const message = `this token's streams hold ${ownCount} bodies, events and vertices, and this would add ${itemCount}; at most ${mostCount} are allowed, so close one`;
      throw new PendulumError('RESOURCE_EXHAUSTED', message);
    }
    if (signal.aborted) return;
    this.requireRoom(itemCount);
    this.addFor(caller, itemCount);
    signal.addEventListener('abort', () => this.addFor(caller, -itemCount), { once: true });
  }

  private addFor(caller: string, itemCount: number): void {
    const count = (this.streamCounts.get(caller) ?? 0) + itemCount;
    if (count === 0) this.streamCounts.delete(caller);
    else this.streamCounts.set(caller, count);
    this.add(itemCount);
  }
}
