// The grid and the scale bar.
import { roundedUp } from './rounded-up.js';
import type { Pen } from './pen.js';
import type { Camera } from './camera.js';
import type { Palette } from './palette.js';

const LEAST_CELL_PX = 44;
const LABEL_PX = 56;
const MOST_ROUNDING_FACTOR = 2.5;

const cellCmOf = ({ pxPerCm }: Camera) => roundedUp(LEAST_CELL_PX / pxPerCm);

export function drawGrid(pen: Pen, camera: Camera, palette: Palette): void {
  const { widthPx, heightPx } = camera;
  const cellPx = cellCmOf(camera) * camera.pxPerCm;
  const origin = camera.toScreen({ x: 0, y: 0 });
  pen.fillStyle = palette.scene;
  pen.fillRect(0, 0, widthPx, heightPx);
  pen.fillStyle = palette.grid;
  for (let x = origin.x % cellPx; x < widthPx; x += cellPx) pen.fillRect(Math.round(x), 0, 1, heightPx);
  for (let y = origin.y % cellPx; y < heightPx; y += cellPx) pen.fillRect(0, Math.round(y), widthPx, 1);
  pen.fillStyle = palette.border;
  pen.fillRect(0, Math.round(origin.y), widthPx, 1);
}

/** In the lower left corner. To keep left of `rightPx`, its label goes above it, and then it is shortened. */
export function drawScaleBar(pen: Pen, camera: Camera, palette: Palette, rightPx = Infinity): void {
  const [x, y] = [16, camera.heightPx - 18];
  const roomPx = Math.max(1, rightPx - x - 8);
  const fits = cellCmOf(camera) * camera.pxPerCm <= roomPx;
  const lengthCm = fits ? cellCmOf(camera) : roundedUp(roomPx / MOST_ROUNDING_FACTOR / camera.pxPerCm);
  const lengthPx = Math.round(lengthCm * camera.pxPerCm);
  pen.fillStyle = palette.muted;
  pen.fillRect(x, y, lengthPx, 1);
  for (const endX of [x, x + lengthPx]) pen.fillRect(endX, y - 4, 1, 9);
  pen.textAlign = 'left';
  const label = lengthCm >= 100 ? `${lengthCm / 100} m` : `${Number(lengthCm.toPrecision(1))} cm`;
  if (lengthPx + LABEL_PX <= roomPx) pen.fillText(label, x + lengthPx + 8, y + 4);
  else pen.fillText(label, x, y - 8);
}
