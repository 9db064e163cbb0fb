// What was stored before a field existed lacks it, and gets its default here. What is whole comes back as it is.
import { kindOf, type Event } from './event-kinds.js';
import { PENDULUM_NUMBERS, pendulumWith, type Pendulum } from './pendulum-fields.js';
import { emptyScenario, type Scenario } from './scenario.js';

export function completedPendulum(stored: Pendulum): Pendulum {
  return PENDULUM_NUMBERS.every((name) => name in stored) ? stored : { ...stored, ...pendulumWith(stored.id, stored) };
}

/** Refuses an event of a kind from a newer release. */
export function completedEvent<Stored extends Event>(stored: Stored): Stored {
  kindOf(stored);
  const addPendulum = stored.addPendulum && completedPendulum(stored.addPendulum);
  return addPendulum === stored.addPendulum ? stored : { ...stored, addPendulum };
}

export function completedScenario(stored: Scenario): Scenario {
  const pendulums = stored.pendulums.map(completedPendulum);
  return { ...emptyScenario(), ...stored, pendulums, events: stored.events.map(completedEvent) };
}
