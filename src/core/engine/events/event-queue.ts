import { kindOf, membershipChangeOf, vertexCountOf, type Event } from '../../model/event-kinds.js';
import { itemsInForces } from '../../model/force.js';
import { Heap } from '../../basics/containers/heap.js';
import { KEPT } from '../../basics/limits.js';
import { reshapes } from '../../model/linkage/event-refusals.js';
import { Recent } from '../../basics/containers/recent-items.js';
import type { EventRecord, EventStatus } from '../../model/state-types.js';
import { completedEvent } from '../../model/complete-stored-fields.js';
import { compareInstants, secondsOf, type Instant, type Target } from '../../basics/time.js';

export interface ScheduledEvent {
  readonly at: Target;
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

function completed(stored: ScheduledEvent): ScheduledEvent {
  const event = completedEvent(stored.record.event);
  return event === stored.record.event ? stored : { ...stored, record: { ...stored.record, event } };
}

/** The pending events, and the latest finished ones. Records are replaced, never changed. */
export class EventQueue {
  latestId = 0;
  /** In the shapes of the events that are listed. */
  vertexCount = 0;
  /** What the formulas of those events count as. */
  formulaItemCount = 0;
  private readonly pending = new Map<number, ScheduledEvent>();
  /** Those of them that add, remove or reshape something, on which it depends whether others fail. */
  private readonly sceneChanges = new Map<number, EventRecord>();
  private readonly finished = new Map<number, ScheduledEvent>();
  private readonly finishedIds = new Recent<number>(KEPT.finishedEvents);
  /** Cancelled events stay in it until they reach the top. */
  private readonly byTurn = new Heap<ScheduledEvent>((p, q) => compareEvents(p, q) < 0);
  /** Made at the first listing, and then kept up. It may hold events that have since moved or expired. */
  private order: { sorted: ScheduledEvent[]; added: ScheduledEvent[] } | undefined;

  get pendingCount(): number {
    return this.pending.size;
  }

  get listedCount(): number {
    return this.pending.size + this.finished.size;
  }

  add(event: Event, at: Target): ScheduledEvent {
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

  /** Gives the instant `at` to the next events, as long as `seconds` is the time that was given for them. */
  moveThoseGivenFor(seconds: number, at: Instant): void {
    const records: EventRecord[] = [];
    for (let next = this.next(); next?.at.seconds === seconds; next = this.next()) {
      this.byTurn.removeFirst();
      this.count(next.record.event, -1);
      records.push({ ...next.record, event: { ...next.record.event, time: seconds } });
    }
    for (const record of records) this.keepPending({ at: { ...at, seconds }, record });
  }

  get(id: number): ScheduledEvent | undefined {
    return this.pending.get(id) ?? this.finished.get(id);
  }

  finish({ at, record }: ScheduledEvent, status: EventStatus, reason?: string): EventRecord {
    this.pending.delete(record.id);
    this.count(record.event, -1);
    this.sceneChanges.delete(record.id);
    const finished = { ...record, status, reason };
    this.keepFinished({ at, record: finished });
    return finished;
  }

  pendingSceneChanges(): EventRecord[] {
    return [...this.sceneChanges.values()];
  }

  /** In the order in which they run, from the first that `isReached` holds for, as it must for all after that one. */
  *listFrom(isReached: (event: ScheduledEvent) => boolean = () => true): Generator<ScheduledEvent> {
    const sorted = this.sorted();
    let firstIndex = 0;
    for (let end = sorted.length; firstIndex < end;) {
      const middle = (firstIndex + end) >> 1;
      if (isReached(sorted[middle])) end = middle;
      else firstIndex = middle + 1;
    }
    for (let index = firstIndex; index < sorted.length; index++) {
      const event = this.get(sorted[index].record.id);
      if (event?.at === sorted[index].at) yield event;
    }
  }

  snapshot(): EventQueueSnapshot {
    return { latestId: this.latestId, pending: [...this.pending.values()], finished: [...this.finished.values()] };
  }

  static restore({ latestId, pending, finished }: EventQueueSnapshot): EventQueue {
    const queue = new EventQueue();
    queue.latestId = latestId;
    for (const event of pending) queue.keepPending(completed(event));
    for (const event of finished) queue.keepFinished(completed(event));
    return queue;
  }

  private sorted(): readonly ScheduledEvent[] {
    const order = (this.order ??= { sorted: [], added: [...this.finished.values(), ...this.pending.values()] });
    if (order.added.length === 0) return order.sorted;
    // The sort finds the run that is in order already, and merges the rest into it.
    const all = order.sorted.concat(order.added.splice(0));
    return (order.sorted = all.filter(({ at, record }) => this.get(record.id)?.at === at).sort(compareEvents));
  }

  private keepPending(event: ScheduledEvent): ScheduledEvent {
    // Once nobody lists them any more, keeping up would only hold on to expired events.
    if (this.order && this.order.added.push(event) > KEPT.finishedEvents) this.order = undefined;
    this.pending.set(event.record.id, event);
    this.count(event.record.event, 1);
    if (membershipChangeOf(event.record.kind) ?? reshapes(event.record.event))
      this.sceneChanges.set(event.record.id, event.record);
    this.byTurn.push(event);
    return event;
  }

  private keepFinished(event: ScheduledEvent): void {
    this.finished.set(event.record.id, event);
    const expiredId = this.finishedIds.push(event.record.id);
    const expired = expiredId === undefined ? undefined : this.finished.get(expiredId)?.record;
    this.count(event.record.event, 1);
    if (!expired) return;
    this.count(expired.event, -1);
    this.finished.delete(expired.id);
  }

  private count(event: Event, sign: 1 | -1): void {
    this.vertexCount += sign * vertexCountOf(event);
    if (event.addForce) this.formulaItemCount += sign * itemsInForces([event.addForce]);
  }
}
