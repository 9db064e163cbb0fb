// An arm has no place in the world, and touches nothing there. So the picture stands the arms in a row, beside the rest.
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import type { PendulumState } from '../../core/model/state-types.js';
import type { Scenery } from '../runs/scenery.js';

/** Of an arm's sweep. */
const GAP_SHARE = 0.15;
/** From the lowest that a bob hangs to the floor, as a share of the sweep. */
const FLOOR_SHARE = 0.12;

export interface Stand {
  axisX: number;
  /** Of the arm itself. */
  heightCm: number;
  floorCm: number;
}

/** It follows from no angle and no stretch, so that nothing shifts as the bobs swing. */
export function standsOf(pendulums: ReadonlyMap<number, PendulumState>, scenery: Scenery): Map<string, Stand> {
  const arms = new Map<string, { armLength: number; sidewaysCm: number; top?: number; bottom?: number }>();
  for (const { id, armLength } of scenery.carts.values())
    if (armLength !== undefined) arms.set(id, { armLength, sidewaysCm: 0 });
  if (arms.size === 0) return new Map();

  const points = [...scenery.obstacles.flatMap(({ vertices }) => vertices), ...scenery.pegs];
  let rightCm = points.reduce((most, { x }) => Math.max(most, x), -Infinity);
  for (const pendulum of pendulums.values()) {
    let [top, reachCm] = [pendulum, pendulum.radius];
    for (let link: PendulumState | undefined = pendulum; link; link = pendulums.get(link.parent ?? NaN)) {
      const sagCm = link.stiffness ? (2 * CM_PER_METRE * link.mass * link.gravity) / link.stiffness : 0;
      [top, reachCm] = [link, reachCm + link.length + Math.abs(link.pump ?? 0) + sagCm];
    }
    const arm = top.cart === undefined ? undefined : arms.get(top.cart);
    if (arm) {
      arm.sidewaysCm = Math.max(arm.sidewaysCm, Math.abs(top.pivotX) + reachCm);
      arm.top = Math.max(arm.top ?? -Infinity, top.pivotY);
      arm.bottom = Math.min(arm.bottom ?? Infinity, top.pivotY - reachCm);
    } else {
      const travelCm = top.cart === undefined ? 0 : (scenery.carts.get(top.cart)?.maxPosition ?? 0);
      rightCm = Math.max(rightCm, top.pivotX + travelCm + reachCm);
    }
  }

  const stands = new Map<string, Stand>();
  for (const [id, { armLength, sidewaysCm, top = armLength, bottom = 0 }] of arms) {
    const sweepCm = Math.hypot(armLength, sidewaysCm);
    const axisX = rightCm === -Infinity ? 0 : rightCm + (1 + GAP_SHARE) * sweepCm;
    stands.set(id, { axisX, heightCm: top, floorCm: bottom - FLOOR_SHARE * sweepCm });
    rightCm = axisX + sweepCm;
  }
  return stands;
}
