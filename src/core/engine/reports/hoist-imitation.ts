// Notices a user who sets a moving pendulum's length again and again.
import { HOIST_ADVICE, LENGTH_JUMPS_OF_A_HOIST } from '../../model/hoist-advice.js';
import { secondsOf } from '../../basics/time.js';
import type { Pendulum, Scenario } from '../../model/scenario.js';
import type { EventRecord } from '../../model/state-types.js';
import { act } from '../event-actions.js';
import type { Control } from '../run-status.js';
import type { World } from '../world.js';
import type { RunWarning } from './run-warnings.js';

interface Run {
  readonly world: World;
  readonly control: Control;
  readonly scenario: Scenario;
  warn(warning: RunWarning): void;
}

/** A snapshot holds the counts. */
const MOST_COUNTED_PENDULUMS = 100;

/** Makes a change that may give that pendulum a new length. `id` is undefined if it cannot. */
export function watchingLength<Result>(simulation: Run, id: number | undefined, change: () => Result): Result {
  const { world, control } = simulation;
  const pendulumNow = (): Pendulum | undefined => {
    const slot = id === undefined ? undefined : world.bodies.slotOf(id);
    return slot === undefined ? undefined : world.pendulumIn(slot);
  };
  const before = pendulumNow();
  const result = change();
  const after = before && pendulumNow();
  const seconds = secondsOf(world.now);
  if (!after || after.length === before.length || seconds === 0) return result;
  if (before.angularVelocity === 0 || after.angularVelocity === 0) return result;

  const { lengthJumps = {} } = control;
  const earlier = lengthJumps[after.id];
  if (earlier ? earlier.seconds === seconds : Object.keys(lengthJumps).length >= MOST_COUNTED_PENDULUMS) return result;
  const count = (earlier?.count ?? 0) + 1;
  control.lengthJumps = { ...lengthJumps, [after.id]: { count, seconds } };
  if (count === LENGTH_JUMPS_OF_A_HOIST) {
    const text = `the length of pendulum ${after.id} was set ${count} times by ${seconds} s, as it moved. ${HOIST_ADVICE}`;
    simulation.warn({ text, kind: HOIST_ADVICE, subject: HOIST_ADVICE });
  }
  return result;
}

/** The scenario's own events were warned of when it was checked. */
export function actWatchingLength(simulation: Run, { id, event }: EventRecord): string | undefined {
  const isWatched = event.set?.length !== undefined && id > simulation.scenario.events.length;
  return watchingLength(simulation, isWatched ? event.set?.pendulum : undefined, () => act(simulation.world, event));
}
