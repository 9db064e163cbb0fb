import { describeBody, pendulumOf, type Event } from '../model/scenario.js';

export interface NamedEvent {
  name: string;
  event: Event;
}

/** Which events will fail or never run, given the ids of the pendulums and obstacles that there are before them. */
export function eventWarnings(
  events: readonly NamedEvent[],
  bodyIds: Iterable<number | string>,
  maxTime: number,
): string[] {
  const ids = new Set(bodyIds);
  const inTurn = events.toSorted(
    (p, q) => (p.event.time ?? 0) - (q.event.time ?? 0) || q.event.priority - p.event.priority,
  );
  return inTurn.flatMap(({ name, event }) => {
    const { time = 0 } = event;
    if (maxTime > 0 && time > maxTime)
      return `${name} is at ${time} s, after maxTime ${maxTime} s, so it will never run`;
    const id = pendulumOf(event) ?? event.addObstacle?.id ?? event.removeObstacle?.obstacle;
    if (id === undefined) return [];
    const adds = (event.addPendulum ?? event.addObstacle) !== undefined;
    if (adds === ids.has(id))
      return `${name} will fail at ${time} s: ${describeBody(id)} ${adds ? 'already exists' : 'does not exist'} then`;
    if (adds) ids.add(id);
    if (event.removePendulum ?? event.removeObstacle) ids.delete(id);
    return [];
  });
}
