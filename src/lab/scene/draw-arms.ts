// A rotary pendulum's stand: its base, its column, the arm, and the arm's end stops.
import type { Vector } from '../../core/basics/physics/vector.js';
import { pictured, TILT } from './arm-view.js';
import { drawMotor } from './draw-joints.js';
import { addDisc, addLine, MOST_LABELLED, type View, type Path } from './pen.js';
import { baseRadiusCmOf, type PosedArm, tipOf } from './pose.js';

const BASE_THICKNESS_PX = 8;
const STOP_PX = { width: 5, height: 20 };

/** A level circle, as the picture has it. */
function addLevelCircle(path: Path, { x, y }: Vector, radiusPx: number): void {
  path.moveTo(x + radiusPx, y);
  path.ellipse(x, y, radiusPx, TILT * radiusPx, 0, 0, 2 * Math.PI);
}

function drawCylinder({ pen, palette }: View, topPx: Vector, radiusPx: number, heightPx: number): void {
  pen.fillStyle = palette.border;
  pen.strokeStyle = palette.muted;
  pen.lineWidth = 1.25;
  pen.beginPath();
  pen.moveTo(topPx.x + radiusPx, topPx.y);
  pen.ellipse(topPx.x, topPx.y + heightPx, radiusPx, TILT * radiusPx, 0, 0, Math.PI);
  pen.lineTo(topPx.x - radiusPx, topPx.y);
  pen.fill();
  pen.stroke();
  pen.fillStyle = palette.grid;
  pen.beginPath();
  addLevelCircle(pen, topPx, radiusPx);
  pen.fill();
  pen.stroke();
}

/** What lies behind all that moves: the base, with the arm's shadow, and the tip's circle, with its stops. */
export function drawBase(view: View, arm: PosedArm, armCount: number): void {
  const { pen, camera, palette } = view;
  const { id, axisX, armLength, heightCm, floorCm, minAngle, maxAngle } = arm;
  const foot = camera.toScreen({ x: axisX, y: floorCm });
  const radiusPx = baseRadiusCmOf(arm) * camera.pxPerCm;
  drawCylinder(view, foot, radiusPx, Math.min(BASE_THICKNESS_PX, radiusPx / 4));

  pen.lineWidth = 1;
  pen.setLineDash([3, 4]);
  pen.beginPath();
  addLevelCircle(pen, camera.toScreen({ x: axisX, y: heightCm }), armLength * camera.pxPerCm);
  pen.stroke();
  pen.setLineDash([]);
  pen.fillStyle = palette.warn;
  for (const angle of [minAngle, maxAngle]) {
    if (angle === undefined) continue;
    const { x, y } = camera.toScreen(tipOf({ ...arm, angle }));
    pen.fillRect(x - STOP_PX.width / 2, y - STOP_PX.height / 2, STOP_PX.width, STOP_PX.height);
  }
  pen.fillStyle = palette.muted;
  pen.textAlign = 'center';
  if (armCount <= MOST_LABELLED) pen.fillText(id, foot.x, foot.y + TILT * radiusPx + BASE_THICKNESS_PX + 14, 160);
}

/** An arm with an inertia is filled, and a servo is hollow, as carts are. */
export function drawColumnAndArm(view: View, arm: PosedArm): void {
  const { pen, camera, palette } = view;
  const { axisX, armLength, heightCm, floorCm, pivots, motor, inertia } = arm;
  const hub = camera.toScreen({ x: axisX, y: heightCm });
  const heightPx = (heightCm - floorCm) * camera.pxPerCm;
  const radiusPx = Math.max(2, Math.min(9, 0.1 * armLength * camera.pxPerCm));
  drawCylinder(view, hub, radiusPx, heightPx);
  if (motor) {
    const canPx = Math.min(0.4 * heightPx, 48);
    drawCylinder(view, hub, Math.max(11, 2.2 * radiusPx), canPx);
    drawMotor(view, { x: hub.x, y: hub.y + radiusPx + canPx / 2 });
  }

  const beam = view.newPath();
  addLine(beam, camera, [{ x: axisX, y: heightCm }, tipOf(arm)]);
  // A pivot that is not at the tip is on a bracket.
  for (const pivot of pivots)
    addLine(beam, camera, [tipOf(arm), ...[{ x: pivot.x, y: heightCm }, pivot].map((point) => pictured(point, arm))]);
  addDisc(beam, hub, 1);
  pen.lineCap = 'round';
  pen.strokeStyle = palette.text;
  pen.lineWidth = radiusPx + 1;
  pen.stroke(beam);
  pen.strokeStyle = inertia === undefined ? palette.scene : palette.muted;
  pen.lineWidth = radiusPx - 1.5;
  pen.stroke(beam);
  pen.lineCap = 'butt';
}
