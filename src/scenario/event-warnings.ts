import { describeBody, pendulumOf, type Event } from '../model/scenario.js';

export interface NamedEvent {
  /** An event without one is taken into account, but not warned of. */
  name?: string;
  event: Event;
}

/** Which events will fail or never run, given which pendulums and obstacles there are before them. */
export function eventWarnings(
  events: readonly NamedEvent[],
  existsAtFirst: (id: number | string) => boolean,
  maxTime: number,
): string[] {
  const existence = new Map<number | string, boolean>();
  const problemOf = (event: Event): string | undefined => {
    const { time = 0 } = event;
    if (maxTime > 0 && time > maxTime) return `is at ${time} s, after maxTime ${maxTime} s, so it will never run`;
    const id = pendulumOf(event) ?? event.addObstacle?.id ?? event.removeObstacle?.obstacle;
    if (id === undefined) return undefined;
    const adds = (event.addPendulum ?? event.addObstacle) !== undefined;
    if (adds === (existence.get(id) ?? existsAtFirst(id)))
      return `will fail at ${time} s: ${describeBody(id)} ${adds ? 'already exists' : 'does not exist'} then`;
    if (!event.push && !event.set) existence.set(id, adds);
    return undefined;
  };
  return events
    .toSorted((p, q) => (p.event.time ?? 0) - (q.event.time ?? 0) || q.event.priority - p.event.priority)
    .flatMap(({ name, event }) => {
      const problem = problemOf(event);
      return name && problem ? `${name} ${problem}` : [];
    });
}
