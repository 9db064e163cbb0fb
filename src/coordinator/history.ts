import { applyCommand, checkCommand, type Command } from '../engine/commands.js';
import { Simulation, type News } from '../engine/simulation.js';
import { PendulumError } from '../model/errors.js';
import { KEPT } from '../model/limits.js';
import { Recent } from '../model/recent.js';
import type { Collision, StopRecord } from '../model/reports.js';
import { emptyScenario } from '../model/scenario.js';
import type { Instant } from '../model/time.js';

export interface JournalEntry {
  at: Instant;
  command: Command;
}

const KEPT_ENTRIES = 100_000;
const KEPT_TIMELINES = 100;

/** A simulation and its past. Every change to it is applied here. */
export class History {
  simulation = Simulation.load(emptyScenario());
  /** For each abandoned timeline: how many collisions it had, and how many of them the next one shares. */
  readonly partings = new Recent<{ collisionCount: number; sharedCount: number }>(KEPT_TIMELINES);
  readonly journal = new Recent<JournalEntry>(KEPT_ENTRIES);
  readonly collisions = new Recent<Collision>(KEPT.collisions);
  readonly stops = new Recent<StopRecord>(KEPT.stops);
  private readonly receipts = new Map<string, { method: string; result: unknown }>();
  private readonly requestIds = new Recent<string>(KEPT.requestIds);

  get timeline(): number {
    return this.partings.end;
  }

  apply(command: Command): void {
    const before = this.simulation;
    const at = before.now;
    checkCommand(before, command);
    this.simulation = applyCommand(before, command);
    if (this.simulation !== before) {
      this.partings.push({ collisionCount: this.collisions.end, sharedCount: 0 });
      this.journal.restartAt(0);
      this.collisions.restartAt(0);
    }
    this.journal.push({ at, command });
  }

  takeNews(): News | undefined {
    const news = this.simulation.takeNews();
    for (const collision of news?.collisions ?? []) this.collisions.push(collision);
    return news;
  }

  /** Acts, unless the request has been seen before, and returns the first result. */
  once<Result>(method: string, requestId: string | undefined, act: () => Result): Result {
    if (requestId === undefined || requestId === '') return act();
    const receipt = this.receipts.get(requestId);
    if (receipt?.method === method) return receipt.result as Result;
    if (receipt) {
      const message = `requestId is ${JSON.stringify(requestId)}, which a ${receipt.method} call has used; it must be new, or repeat that call`;
      throw new PendulumError('INVALID_ARGUMENT', message);
    }
    const result = act();
    this.receipts.set(requestId, { method, result });
    const expired = this.requestIds.push(requestId);
    if (expired !== undefined) this.receipts.delete(expired);
    return result;
  }
}
