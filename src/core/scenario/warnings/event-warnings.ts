import { describeSubject, kindsIn, membershipChangeOf, subjectOf, type Event } from '../../model/event-kinds.js';
import type { Scene } from '../../model/linkage/scene.js';
import { Forecast } from '../forecast-events.js';

export interface NamedEvent {
  /** An event without one is taken into account, but not warned of. */
  name?: string;
  event: Event;
}

/** Which events will fail or never run, given the scene before them. */
export function eventWarnings(events: readonly NamedEvent[], first: Scene, maxTime: number): string[] {
  const forecast = new Forecast(first);
  const problemOf = (event: Event): string | undefined => {
    const { time = 0 } = event;
    if (maxTime > 0 && time > maxTime) return `is at ${time} s, after maxTime ${maxTime} s, so it will never run`;
    const kind = kindsIn(event).at(0);
    const subject = kind && subjectOf(event);
    // A faulty file, which has its errors already, may lack the kind or the id.
    if (!kind || subject?.id === undefined) return undefined;
    const change = membershipChangeOf(kind);
    const adds = change === 'adds';
    if (adds === forecast.has(subject))
      return `will fail at ${time} s: ${describeSubject(subject)} ${adds ? 'already exists' : 'does not exist'} then`;
    const refusal = forecast.act(event, change);
    return refusal && `will fail at ${time} s: ${refusal}`;
  };
  return events
    .toSorted((p, q) => (p.event.time ?? 0) - (q.event.time ?? 0) || q.event.priority - p.event.priority)
    .flatMap(({ name, event }) => {
      const problem = problemOf(event);
      return name && problem ? `${name} ${problem}` : [];
    });
}
