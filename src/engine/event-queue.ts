import { Heap } from '../model/heap.js';
import { KEPT } from '../model/limits.js';
import { Recent } from '../model/recent.js';
import type { EventRecord, EventStatus } from '../model/reports.js';
import { kindOf, vertexCountOf, type Event } from '../model/scenario.js';
import { compareInstants, secondsOf, type Instant } from '../model/time.js';

export interface ScheduledEvent {
  readonly at: Instant;
  readonly record: EventRecord;
}

export interface EventQueueSnapshot {
  latestId: number;
  pending: ScheduledEvent[];
  finished: ScheduledEvent[];
}

/** By time, then higher priority, then arrival. */
export function compareEvents(p: ScheduledEvent, q: ScheduledEvent): number {
  return compareInstants(p.at, q.at) || q.record.event.priority - p.record.event.priority || p.record.id - q.record.id;
}

/** The pending events, and the latest finished ones. Records are replaced, never changed. */
export class EventQueue {
  latestId = 0;
  /** In the shapes of the events that are listed. */
  vertexCount = 0;
  private readonly pending = new Map<number, ScheduledEvent>();
  /** Those of them that add or remove a body. */
  private readonly membershipChanges = new Map<number, EventRecord>();
  private readonly finished = new Map<number, ScheduledEvent>();
  private readonly finishedIds = new Recent<number>(KEPT.finishedEvents);
  /** Cancelled events stay in it until they reach the top. */
  private readonly byTurn = new Heap<ScheduledEvent>((p, q) => compareEvents(p, q) < 0);

  get pendingCount(): number {
    return this.pending.size;
  }

  get listedCount(): number {
    return this.pending.size + this.finished.size;
  }

  add(event: Event, at: Instant): ScheduledEvent {
    const record: EventRecord = {
      id: ++this.latestId,
      event: { ...event, time: secondsOf(at) },
      kind: kindOf(event),
      status: 'pending',
    };
    return this.keepPending({ at, record });
  }

  next(): ScheduledEvent | undefined {
    for (let top = this.byTurn.peek(); top; top = this.byTurn.peek()) {
      if (this.pending.has(top.record.id)) return top;
      this.byTurn.removeFirst();
    }
    return undefined;
  }

  get(id: number): ScheduledEvent | undefined {
    return this.pending.get(id) ?? this.finished.get(id);
  }

  finish({ at, record }: ScheduledEvent, status: EventStatus, reason?: string): EventRecord {
    this.pending.delete(record.id);
    this.vertexCount -= vertexCountOf(record.event);
    this.membershipChanges.delete(record.id);
    const finished = { ...record, status, reason };
    this.keepFinished({ at, record: finished });
    return finished;
  }

  pendingMembershipChanges(): EventRecord[] {
    return [...this.membershipChanges.values()];
  }

  /** In the order in which they run. */
  list(isWanted: (event: ScheduledEvent) => boolean): ScheduledEvent[] {
    return [...this.finished.values(), ...this.pending.values()].filter(isWanted).sort(compareEvents);
  }

  snapshot(): EventQueueSnapshot {
    return { latestId: this.latestId, pending: [...this.pending.values()], finished: [...this.finished.values()] };
  }

  static restore({ latestId, pending, finished }: EventQueueSnapshot): EventQueue {
    const queue = new EventQueue();
    queue.latestId = latestId;
    for (const event of pending) queue.keepPending(event);
    for (const event of finished) queue.keepFinished(event);
    return queue;
  }

  private keepPending(event: ScheduledEvent): ScheduledEvent {
    this.pending.set(event.record.id, event);
    this.vertexCount += vertexCountOf(event.record.event);
    if (/^(add|remove)/.test(event.record.kind)) this.membershipChanges.set(event.record.id, event.record);
    this.byTurn.push(event);
    return event;
  }

  private keepFinished(event: ScheduledEvent): void {
    this.finished.set(event.record.id, event);
    const expiredId = this.finishedIds.push(event.record.id);
    const expired = expiredId === undefined ? undefined : this.finished.get(expiredId)?.record;
    this.vertexCount += vertexCountOf(event.record.event) - (expired ? vertexCountOf(expired.event) : 0);
    if (expired) this.finished.delete(expired.id);
  }
}
