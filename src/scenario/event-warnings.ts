import {
  describeSubject,
  kindsIn,
  membershipChangeOf,
  subjectOf,
  type Event,
  type Subject,
} from '../model/event-kinds.js';

export interface NamedEvent {
  /** An event without one is taken into account, but not warned of. */
  name?: string;
  event: Event;
}

/** Which events will fail or never run, given which pendulums and obstacles there are before them. */
export function eventWarnings(
  events: readonly NamedEvent[],
  existsAtFirst: (id: Subject['id'], noun: Subject['noun']) => boolean,
  maxTime: number,
): string[] {
  const existence = new Map<string, boolean>();
  const problemOf = (event: Event): string | undefined => {
    const { time = 0 } = event;
    if (maxTime > 0 && time > maxTime) return `is at ${time} s, after maxTime ${maxTime} s, so it will never run`;
    const kind = kindsIn(event).at(0);
    const subject = kind && subjectOf(event);
    // A faulty file, which has its errors already, may lack the kind or the id.
    if (!kind || subject?.id === undefined) return undefined;
    const described = describeSubject(subject);
    const change = membershipChangeOf(kind);
    const adds = change === 'adds';
    if (adds === (existence.get(described) ?? existsAtFirst(subject.id, subject.noun)))
      return `will fail at ${time} s: ${described} ${adds ? 'already exists' : 'does not exist'} then`;
    if (change) existence.set(described, adds);
    return undefined;
  };
  return events
    .toSorted((p, q) => (p.event.time ?? 0) - (q.event.time ?? 0) || q.event.priority - p.event.priority)
    .flatMap(({ name, event }) => {
      const problem = problemOf(event);
      return name && problem ? `${name} ${problem}` : [];
    });
}
