import type { Bodies } from '../dynamics/bodies.js';
import { badInput } from '../model/errors.js';

/** The ids of the pendulums whose mechanism is driven or shaken at just one frequency, by that frequency in Hz. */
export function drivenPendulums(bodies: Bodies): Map<number, number[]> {
  const byFrequency = new Map<number, number[]>();
  for (const { slots } of bodies.allAssemblies()) {
    const frequencies = new Set(slots.map((slot) => frequencyIn(bodies, slot)).filter((hertz) => hertz > 0));
    if (frequencies.size !== 1) continue;
    const [frequency] = frequencies;
    const ids = byFrequency.get(frequency) ?? [];
    byFrequency.set(frequency, ids);
    for (const slot of slots) if (!bodies.rails.has(slot)) ids.push(bodies.rank[slot]);
  }
  return byFrequency;
}

/** The same for those chosen, of which a Poincaré section is wanted. By default it is all that have one. */
export function sectionsOf(bodies: Bodies, chosenIds?: readonly number[]): [frequency: number, ids: number[]][] {
  const sections = [...drivenPendulums(bodies)]
    .map(([frequency, ids]): [number, number[]] => [frequency, ids.filter((id) => chosenIds?.includes(id) ?? true)])
    .filter(([, ids]) => ids.length > 0);
  const undriven = chosenIds?.find((id) => !sections.some(([, ids]) => ids.includes(id)));
  if (sections.length > 0 && undriven === undefined) return sections;
  const subject = undriven === undefined ? 'no pendulum is' : `pendulum ${undriven} is not`;
  throw badInput(
    `a section takes the state once a drive cycle, but ${subject} driven at one frequency; give a driveFrequency, or a cart's shakeFrequency`,
  );
}

function frequencyIn(bodies: Bodies, slot: number): number {
  const cart = bodies.cartIn(slot);
  return cart ? cart.fields.shakeFrequency : bodies.given.driveFrequency[slot];
}
