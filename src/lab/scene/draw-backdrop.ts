// The grid and the scale bar.
import { roundedUp } from './rounded-up.js';
import type { Pen } from './pen.js';
import type { Camera } from './camera.js';
import type { Palette } from './palette.js';

const LEAST_CELL_PX = 44;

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

export function drawScaleBar(pen: Pen, camera: Camera, palette: Palette, raisedPx = 0): void {
  const cellCm = cellCmOf(camera);
  const lengthPx = Math.round(cellCm * camera.pxPerCm);
  const [x, y] = [16, camera.heightPx - 18 - raisedPx];
  pen.fillStyle = palette.muted;
  pen.fillRect(x, y, lengthPx, 1);
  for (const endX of [x, x + lengthPx]) pen.fillRect(endX, y - 4, 1, 9);
  pen.textAlign = 'left';
  pen.fillText(cellCm >= 100 ? `${cellCm / 100} m` : `${Number(cellCm.toPrecision(1))} cm`, x + lengthPx + 8, y + 4);
}
