// Poincaré sections: pendulums' states once a drive cycle.
import type { Simulation } from '../../core/engine/simulation.js';
import { type ByFrequency, sectionedPendulums } from '../measures/group-by-drive-frequency.js';
import { badInput } from '../../core/basics/errors.js';
import type { Event } from '../../core/model/event-kinds.js';

function givesFrequency({ set, addPendulum, setCart, addCart }: Event): boolean {
  const { driveFrequency, pumpFrequency } = set ?? addPendulum ?? {};
  return [driveFrequency, pumpFrequency, (setCart ?? addCart)?.shakeFrequency].some(Boolean);
}

/** Those of the chosen pendulums that have a section now. By default all are chosen. */
export function sectionsOf({ world }: Simulation, chosenIds?: readonly number[]): ByFrequency {
  const sections = [...sectionedPendulums(world.bodies)].map(([frequency, ids]): [number, number[]] => [
    frequency,
    ids.filter((id) => chosenIds?.includes(id) ?? true),
  ]);
  return new Map(sections.filter(([, ids]) => ids.length > 0));
}

/** The same at the start of a run. Throws if one that is asked for has none, and no event may give it one. */
export function requireSections(simulation: Simulation, chosenIds?: readonly number[]): ByFrequency {
  const sections = sectionsOf(simulation, chosenIds);
  const sectionedIds = [...sections.values()].flat();
  const undriven = chosenIds?.find((id) => !sectionedIds.includes(id));
  if ((sections.size > 0 && undriven === undefined) || simulation.scenario.events.some(givesFrequency)) return sections;
  const subject = undriven === undefined ? 'no pendulum is' : `pendulum ${undriven} is not`;
  throw badInput(
    `a section takes the state once a drive cycle, but ${subject} driven at one frequency; give a driveFrequency, a pumpFrequency, or a cart's shakeFrequency`,
  );
}
