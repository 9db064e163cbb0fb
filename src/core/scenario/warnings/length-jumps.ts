import { HOIST_ADVICE, LENGTH_JUMPS_OF_A_HOIST } from '../../model/hoist-advice.js';
import { hasPartActingAtRest } from '../../model/part-fields.js';
import type { Pendulum, Scenario } from '../../model/scenario.js';

const staysAtRest = (pendulum: Pendulum): boolean =>
  [pendulum.angle, pendulum.angularVelocity, pendulum.torque].every((value) => value === 0) &&
  !hasPartActingAtRest(pendulum);

function isStill({ pendulums, carts, springs, forces, control, events }: Scenario): boolean {
  const setsOnlyLengths = events.every(({ set }) => set?.length !== undefined && Object.keys(set).length === 2);
  return setsOnlyLengths && !control && !forces && carts.length + springs.length === 0 && pendulums.every(staysAtRest);
}

/** Events that imitate a hoist. One that also sets the bob at rest begins a new experiment. Only the first is named. */
export function imitatedHoist(scenario: Scenario): string[] {
  const timesById = new Map<number, Set<number>>();
  for (const [index, { time, set }] of scenario.events.entries()) {
    if (set?.length === undefined || !time || set.angularVelocity === 0) continue;
    const times = timesById.get(set.pendulum) ?? new Set<number>();
    timesById.set(set.pendulum, times.add(time));
    if (times.size < LENGTH_JUMPS_OF_A_HOIST) continue;
    if (isStill(scenario)) return [];
    return [`events[${index}].set.length is one of several new lengths for pendulum ${set.pendulum}. ${HOIST_ADVICE}`];
  }
  return [];
}
