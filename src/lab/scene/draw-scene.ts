// One picture of the scene, from the back to the front.
import type { Pair } from '../../core/model/state-types.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../runs/scenery.js';
import { facingOf, pictured } from './arm-view.js';
import { drawBase, drawColumnAndArm } from './draw-arms.js';
import { drawObstacles, drawPegs, drawPendulums, drawSelection } from './draw-bodies.js';
import { drawCarts, drawSprings } from './draw-mechanisms.js';
import { type View, viewOfPlane } from './pen.js';
import { type Pose, type PosedArm, type PosedPendulum, tipOf, reachCmOf } from './pose.js';

export function drawScene(
  view: View,
  pose: Pose,
  scenery: Scenery,
  trails?: { draw(view: View): void },
  selectedId?: number,
): void {
  const byArm = new Map<PosedArm | undefined, PosedPendulum[]>();
  for (const pendulum of pose.pendulums.values())
    if (!byArm.get(pendulum.arm)?.push(pendulum)) byArm.set(pendulum.arm, [pendulum]);
  const drawPlane = (arm?: PosedArm) =>
    drawPendulums(viewOfPlane(view, arm), byArm.get(arm) ?? [], pose, scenery.shapes);

  for (const arm of pose.arms.values()) drawBase(view, arm, pose.arms.size);
  const selected = selectedId === undefined ? undefined : pose.pendulums.get(selectedId);
  if (selected) drawSelection(viewOfPlane(view, selected.arm), selected, reachCmOf(selected, scenery.shapes));
  trails?.draw(view);
  drawObstacles(view, scenery.obstacles);
  drawCarts(view, pose.carts);
  drawSprings(view, scenery.springs, pose);
  drawPlane();
  drawPegs(view, scenery.pegs);
  for (const arm of pose.arms.values()) {
    // The plane is tangent to the tip's circle, so all of it is in front of the column, or all behind.
    const isInFront = facingOf(arm) >= 0;
    if (!isInFront) drawPlane(arm);
    drawColumnAndArm(view, arm);
    if (isInFront) drawPlane(arm);
  }
}

/** Where the picture has a contact. One on an arm goes round with the arm. */
export function placeOfContact({ pendulum, cart, point }: Pair & { point: Vector }, pose: Pose): Vector {
  if (pendulum !== undefined) return pictured(point, pose.pendulums.get(pendulum)?.arm);
  const onRail = cart === undefined ? undefined : pose.carts.get(cart);
  if (onRail) {
    // The engine's cart has a position, and no size or height.
    const { body, minPosition = -Infinity, maxPosition = Infinity } = onRail;
    const isAtLeft = point.x - minPosition < maxPosition - point.x;
    return { x: point.x + (isAtLeft ? body.left : body.right), y: body.top };
  }
  const arm = cart === undefined ? undefined : pose.arms.get(cart);
  if (!arm) return point;
  const offBy = (stopRad: number) => Math.abs(stopRad - arm.angle);
  const stops = [arm.minAngle, arm.maxAngle].filter((stopRad) => stopRad !== undefined);
  return tipOf({ ...arm, angle: stops.sort((p, q) => offBy(p) - offBy(q)).at(0) ?? arm.angle });
}
