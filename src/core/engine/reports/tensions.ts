// The tensions that a state reports, with what resting contacts add to them.
import type { CollisionPipeline } from '../../collision/pipeline.js';
import type { CacheEntry } from '../../collision/solve/contact-cache.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { Assembly, OutsideForce } from '../../dynamics/mechanism.js';

interface Present {
  bodies: Bodies;
  pipeline: CollisionPipeline;
  atSeconds: number;
}

/** The pairs that carry a force, and that no edit has touched since. */
export function pressingPairsOf({ bodies, pipeline }: Present): CacheEntry[] {
  return pipeline.cache
    .pressing()
    .filter(({ a, b, revision }) =>
      [a, b].every((slot) => !bodies.isVacant(slot) && bodies.revision[slot] <= revision),
    );
}

/** N, by slot, for those pendulums and the rest of their mechanisms. */
export function tensionsOf(present: Present, slots: readonly number[]): Map<number, number> {
  const { bodies, atSeconds } = present;
  const outside = new Map<Assembly | undefined, OutsideForce[]>(slots.map((slot) => [bodies.assemblyOf(slot), []]));
  for (const { a, b, points } of pressingPairsOf(present)) {
    for (const { x, y, normalX, normalY, force } of points) {
      for (const [slot, size] of [
        [a, -force],
        [b, force],
      ])
        outside
          .get(bodies.assemblyOf(slot))
          ?.push({ slot, point: { x, y }, force: { x: size * normalX, y: size * normalY } });
    }
  }
  return new Map([...outside].flatMap(([assembly, forces]) => [...(assembly?.tensionsAt(atSeconds, forces) ?? [])]));
}
