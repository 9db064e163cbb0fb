// Which cards show what a scene is about. It follows from the scenario alone, so that cards stay put while it runs.
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import { isArm } from '../../core/model/cart-fields.js';
import type { Pendulum, Scenario } from '../../core/model/scenario.js';
import { waveOfCart, wavesOfPendulum } from '../../lab/measures/judging/common-drive-frequency.js';
import { isWheel } from '../../lab/scene/pose.js';
import { hidesAnyOf, WEIGHT_FIELDS } from './hidden-fields.js';

export type CardName =
  'angle' | 'readings' | 'phase' | 'section' | 'period' | 'energy' | 'collisions' | 'downloads' | 'loop';

const isDriven = (pendulum: Pendulum): boolean => wavesOfPendulum(pendulum).some(({ isActive }) => isActive);

/** What the readings' chart opens with, if the scene has a part that asks for it. */
export function readingThatMatters(scenario: Scenario): string | undefined {
  const { pendulums, carts, pegs = [], onCollision } = scenario;
  if (pendulums.some(({ hoistSpeed, hoistAcceleration }) => Boolean(hoistSpeed) || hoistAcceleration)) return 'tension';
  if (carts.some((cart) => !isArm(cart) && !waveOfCart(cart).isActive)) return 'cart position';
  if (pendulums.some(isWheel)) return 'angular velocity';
  if ([...pendulums, ...carts].some(({ motor }) => motor)) return 'current';
  if (carts.some(isArm)) return 'arm angle';
  if (pendulums.some(({ stiffness }) => stiffness)) return 'stretch';
  if (pendulums.some(({ string }) => string)) return pegs.length > 0 ? 'bob’s height' : 'tension';
  const isFree = carts.length === 0 && pendulums.every((each) => each.parent === undefined && !isDriven(each));
  return isFree && onCollision === 'bounce' && mayCollide(scenario) && !hidesAnyOf(WEIGHT_FIELDS)
    ? 'energy'
    : undefined;
}

/** Bobs on pivots this near can meet. Only neighbours in the list are tried, since there may be thousands. */
function mayCollide({ pendulums, obstacles, springs, onCollision }: Scenario): boolean {
  if (onCollision === 'pass-through' || springs.length > 0) return false;
  const reachOf = ({ length, angle, angularVelocity, radius }: Pendulum) =>
    radius + length * (angularVelocity === 0 ? Math.sin(Math.min(Math.abs(angle), Math.PI / 2)) : 1);
  return (
    obstacles.length > 0 ||
    pendulums
      .slice(1)
      .some((one, at) => Math.abs(one.pivotX - pendulums[at].pivotX) < reachOf(one) + reachOf(pendulums[at]))
  );
}

/** A drive of less than half the weight's torque gives a steady response, and a section of one dot. */
export const isDrivenHard = ({ driveTorque, mass, rodMass, gravity, length }: Pendulum): boolean =>
  Math.abs(driveTorque) > (0.5 * (mass + rodMass / 2) * gravity * length) / CM_PER_METRE;

export function cardsThatMatter(scenario: Scenario): CardName[] {
  const { pendulums, carts, springs } = scenario;
  if (readingThatMatters(scenario) !== undefined) return ['angle', 'readings'];
  const driven = pendulums.filter(isDriven);
  if (driven.some(isDrivenHard)) return ['section', 'angle'];
  if (driven.length > 0 || carts.length > 0 || pendulums.some(({ parent }) => parent !== undefined))
    return ['angle', 'phase'];
  if (mayCollide(scenario))
    return ['angle', scenario.onCollision === 'stop-and-reset' || hidesAnyOf(WEIGHT_FIELDS) ? 'collisions' : 'energy'];
  return springs.length > 0 ? ['angle', 'phase'] : ['angle', 'period'];
}
