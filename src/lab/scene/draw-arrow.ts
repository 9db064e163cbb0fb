import type { Vector } from '../../core/basics/physics/vector.js';
import { distance } from './link-geometry.js';
import type { Pen } from './pen.js';

/** Its tip is exactly at `toPx`, however short it is. */
export function drawArrow(pen: Pen, fromPx: Vector, toPx: Vector, colour: string, widthPx = 2.5): void {
  const lengthPx = distance(fromPx, toPx);
  if (lengthPx < 1) return;
  const headPx = Math.min(lengthPx, 4 * widthPx);
  const back = { x: ((fromPx.x - toPx.x) / lengthPx) * headPx, y: ((fromPx.y - toPx.y) / lengthPx) * headPx };
  const neck = { x: toPx.x + back.x, y: toPx.y + back.y };
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = widthPx;
  pen.beginPath();
  pen.moveTo(fromPx.x, fromPx.y);
  pen.lineTo(neck.x, neck.y);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(toPx.x, toPx.y);
  for (const side of [-0.45, 0.45]) pen.lineTo(neck.x - side * back.y, neck.y + side * back.x);
  pen.fill();
}
