// What sits at a pivot: limits, a winch and a motor. They have no size in the world, so theirs is in pixels.
import type { Vector } from '../../core/basics/physics/vector.js';
import { toward } from './link-geometry.js';
import { addDisc, addLine, arcAbout, type View } from './pen.js';
import { hasWinch, type Pose, type PosedPendulum } from './pose.js';

const MOTOR_RADIUS_PX = 8;
const WINCH_RADIUS_PX = 11;
const LIMIT_RADIUS_PX = 48;
/** How far the shaded block reaches past a limit. */
const LIMIT_BLOCK_RAD = 0.3;

/** How far from the pivot its number must stand. */
export function jointRadiusPxOf(pendulum: PosedPendulum): number {
  return hasWinch(pendulum) ? WINCH_RADIUS_PX : pendulum.motor ? MOTOR_RADIUS_PX : 3.5;
}

/** A block on the far side of each limit, which the rod comes up against. They turn with the parent. */
export function drawLimits(
  { pen, camera, palette, newPath }: View,
  pendulum: PosedPendulum,
  { pendulums }: Pose,
): void {
  const { pivot, minAngle, maxAngle, length, parent = NaN } = pendulum;
  if ((minAngle ?? maxAngle) === undefined) return;
  const zeroRad = pendulums.get(parent)?.angle ?? 0;
  const radiusCm = Math.min(0.7 * length, LIMIT_RADIUS_PX / camera.pxPerCm);
  const [blocks, faces] = [newPath(), newPath()];
  for (const [limitRad, way] of [[minAngle, -1] as const, [maxAngle, 1] as const]) {
    if (limitRad === undefined) continue;
    const faceRad = zeroRad + limitRad;
    addLine(blocks, camera, [pivot, ...arcAbout(pivot, radiusCm, faceRad, faceRad + way * LIMIT_BLOCK_RAD)]);
    addLine(faces, camera, [pivot, toward(pivot, faceRad, radiusCm)]);
  }
  pen.fillStyle = pen.strokeStyle = palette.warn;
  pen.globalAlpha = 0.3;
  pen.fill(blocks);
  pen.globalAlpha = 1;
  pen.lineWidth = 2;
  pen.stroke(faces);
}

/** A drum, which turns as it pays out. */
export function drawWinch({ pen, camera, palette }: View, pendulum: PosedPendulum): void {
  const { x, y } = camera.toScreen(pendulum.pivot);
  const turnedRad = (pendulum.paidOutCm * camera.pxPerCm) / WINCH_RADIUS_PX;
  pen.fillStyle = palette.border;
  pen.strokeStyle = palette.text;
  pen.lineWidth = 1.5;
  pen.beginPath();
  addDisc(pen, { x, y }, WINCH_RADIUS_PX);
  pen.fill();
  for (let spoke = 0; spoke < 6; spoke++) {
    const spokeRad = turnedRad + (spoke * Math.PI) / 3;
    pen.moveTo(x, y);
    pen.lineTo(x + WINCH_RADIUS_PX * Math.cos(spokeRad), y + WINCH_RADIUS_PX * Math.sin(spokeRad));
  }
  pen.stroke();
}

/** As in a circuit diagram. */
export function drawMotor({ pen, palette }: View, atPx: Vector): void {
  pen.fillStyle = palette.text;
  pen.beginPath();
  addDisc(pen, atPx, MOTOR_RADIUS_PX);
  pen.fill();
  pen.fillStyle = palette.scene;
  pen.textAlign = 'center';
  pen.font = `bold ${palette.font}`;
  pen.fillText('M', atPx.x, atPx.y + 4);
  pen.font = palette.font;
}
