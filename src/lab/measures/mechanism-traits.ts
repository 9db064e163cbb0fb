// What a pendulum's mechanism has that bears on how its swings are judged.
import type { Bodies } from '../../core/dynamics/bodies/bodies.js';
import type { Assembly } from '../../core/dynamics/mechanism.js';
import { forcesAmong } from '../../core/engine/find-in-world.js';
import { type Force, leavesOfForce } from '../../core/model/force.js';
import { READINGS } from '../../core/parts/joint-force-list.js';
import { canStretch } from '../../core/parts/length/length-fields.js';
import { isMoving } from './finding/roots-between-samples.js';
import { wavesIn } from './group-by-drive-frequency.js';

export const dependsOnTime = (force: Force): boolean => leavesOfForce(force).some(({ kind }) => kind === 'time');

export const readsParameter = ({ accessories }: Assembly, name: string): boolean =>
  forcesAmong(accessories)
    .flatMap(leavesOfForce)
    .some((leaf) => leaf.kind === 'parameter' && leaf.name === name);

/**
 * Its angle and velocity are all the free state of its mechanism, and no force on it comes and goes with the time. A winch
 * is no freedom: it changes a swing as steadily as damping does.
 */
export function hasOneFreedom(bodies: Bodies, slot: number): boolean {
  const assembly = bodies.assemblyOf(slot);
  if (!assembly) return true;
  const bodyCount = assembly.slots.filter((member) => bodies.isPendulum(member) || bodies.rails.has(member)).length;
  const given = bodies.givenIn(slot);
  return (
    bodyCount === 1 &&
    READINGS.every(({ isStateWith }) => given(isStateWith) === 0) &&
    !canStretch(given) &&
    !wavesIn(bodies, slot).some(({ isActive, hertz }) => isActive && hertz !== 0) &&
    !forcesAmong(assembly.accessories).some(dependsOnTime)
  );
}

/** Its bob moves along its rod, as one that bounces on its spring does with no swing at all. */
export function isLengthChanging(bodies: Bodies, slot: number, atSeconds: number): boolean {
  const assembly = bodies.assemblyOf(slot);
  if (!assembly) return false;
  const given = bodies.givenIn(slot);
  if (given('pump') !== 0 && given('pumpFrequency') !== 0) return true;
  // A bounce is still for an instant at each end, but not at both of these moments.
  return [bodies.startSeconds[slot], atSeconds].some((seconds) => {
    const { hoistSpeed = 0, stretchVelocity = 0 } = assembly.readingsAt(slot, seconds) ?? {};
    return isMoving((hoistSpeed + stretchVelocity) / bodies.length[slot]);
  });
}
