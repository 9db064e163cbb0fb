// Carts on their rails, and springs.
import type { Spring } from '../../core/model/scenario.js';
import { pictured } from './arm-view.js';
import { drawMotor } from './draw-joints.js';
import { addZigzag, MOST_LABELLED, type View } from './pen.js';
import { aboveBob, type Pose, type PosedCart } from './pose.js';

/** How far a cart's body reaches past its pivots. Its stops stand off by as much, so that the two touch when it hits. */
const CART_PAD_PX = { x: 18, y: 8 };
const STOP_PX = { width: 5, height: 26 };
const SPRING_COIL = { zigzags: 14, halfWidthPx: 5 };

function drawRail({ pen, camera, palette }: View, { body, minPosition, maxPosition }: PosedCart): void {
  const { y } = camera.toScreen({ x: 0, y: body.top });
  const xPxOf = (x: number) => camera.toScreen({ x, y: 0 }).x;
  const leftPx = minPosition === undefined ? undefined : xPxOf(body.left + minPosition) - CART_PAD_PX.x;
  const rightPx = maxPosition === undefined ? undefined : xPxOf(body.right + maxPosition) + CART_PAD_PX.x;
  const [fromPx, toPx] = [Math.max(0, leftPx ?? 0), Math.min(camera.widthPx, rightPx ?? Infinity)];
  pen.fillStyle = palette.muted;
  pen.globalAlpha = 0.5;
  if (fromPx < toPx) pen.fillRect(fromPx, y - 1, toPx - fromPx, 2);
  pen.globalAlpha = 1;
  const { width, height } = STOP_PX;
  if (leftPx !== undefined) pen.fillRect(leftPx - width, y - height / 2, width, height);
  if (rightPx !== undefined) pen.fillRect(rightPx, y - height / 2, width, height);
}

/** It goes nowhere, and an endless rail would only cross the rest of the scene. */
function isOnlyAShaker({ shakeX, shakeY, velocity, acceleration, minPosition, maxPosition }: PosedCart): boolean {
  const isShaken = shakeX !== 0 || shakeY !== 0;
  return isShaken && velocity === 0 && acceleration === 0 && (minPosition ?? maxPosition) === undefined;
}

/** A cart with a mass is filled, and a servo is hollow. */
export function drawCarts(view: View, carts: Pose['carts']): void {
  const { pen, camera, palette } = view;
  for (const cart of carts.values()) if (!isOnlyAShaker(cart)) drawRail(view, cart);
  pen.strokeStyle = palette.text;
  pen.lineWidth = 1.5;
  for (const { id, mass, motor, body, displacement } of carts.values()) {
    const corner = camera.toScreen({ x: body.left + displacement.x, y: body.top + displacement.y });
    const widthPx = (body.right - body.left) * camera.pxPerCm + 2 * CART_PAD_PX.x;
    const heightPx = (body.top - body.bottom) * camera.pxPerCm + 2 * CART_PAD_PX.y;
    const [x, y] = [corner.x - CART_PAD_PX.x, corner.y - CART_PAD_PX.y];
    pen.fillStyle = mass === undefined ? palette.scene : palette.border;
    pen.beginPath();
    pen.roundRect(x, y, widthPx, heightPx, 3);
    pen.fill();
    pen.stroke();
    if (motor) drawMotor(view, { x, y: y + CART_PAD_PX.y });
    pen.textAlign = 'left';
    pen.fillStyle = palette.muted;
    if (carts.size <= MOST_LABELLED) pen.fillText(id, x + widthPx - 4, y - 8, 160);
  }
}

export function drawSprings(
  { pen, camera, palette, newPath }: View,
  springs: readonly Spring[],
  { pendulums }: Pose,
): void {
  const [coils, anchors] = [newPath(), newPath()];
  for (const { pendulum, otherPendulum, anchor, offset } of springs) {
    const tieOn = (id: number | undefined) => {
      const posed = id === undefined ? undefined : pendulums.get(id);
      return posed && pictured(aboveBob(posed, offset), posed.arm);
    };
    const fromCm = tieOn(pendulum);
    const toCm = anchor ? pictured(anchor, pendulums.get(pendulum)?.arm) : tieOn(otherPendulum);
    if (!fromCm || !toCm) continue;
    const [from, to] = [camera.toScreen(fromCm), camera.toScreen(toCm)];
    if (Math.max(from.x, to.x) < 0 || Math.min(from.x, to.x) > camera.widthPx) continue;
    addZigzag(coils, from, to, SPRING_COIL);
    if (anchor) anchors.rect(to.x - 4, to.y - 4, 8, 8);
  }
  pen.strokeStyle = pen.fillStyle = palette.muted;
  pen.lineWidth = 1.25;
  pen.stroke(coils);
  pen.fill(anchors);
}
