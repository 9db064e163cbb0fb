// A ruler that lies in the scene. Its ends are dragged one by one, and its middle carries both.
import type { Vector } from '../../../core/basics/physics/vector.js';
import type { Camera } from '../../../lab/scene/camera.js';
import { bearing, distance } from '../../../lab/scene/link-geometry.js';
import { addDisc, type View } from '../../../lab/scene/pen.js';
import { roundedUp } from '../../../lab/scene/rounded-up.js';
import { element, setText } from '../../dom.js';
import { degreesOf, fixed } from '../../format.js';
import type { Handle } from '../gestures.js';
import type { Overlay } from '../scene.js';
import type { Tool } from './tool.js';

const END_RADIUS_PX = 8;
const LEAST_TICK_GAP_PX = 7;

export class Ruler implements Tool, Overlay {
  readonly name = 'Ruler';
  readonly #reading = element('output', { id: 'ruler-reading' });
  readonly #slant = element('small');
  readonly panel = element('div', { class: 'tool-panel' }, this.#reading, this.#slant);
  #isOn = false;
  /** None until it is first drawn, when it is laid where it can be seen. */
  #endsCm: Vector[] | undefined;

  constructor(private readonly redraw: () => void) {}

  setOn(isOn: boolean): void {
    [this.#isOn, this.#endsCm] = [isOn, undefined];
    this.redraw();
  }

  handleAt(pointPx: Vector, slackPx: number, camera: Camera): Handle | undefined {
    const endsCm = this.#endsCm;
    if (!endsCm) return undefined;
    const [from, to] = endsCm.map((end) => camera.toScreen(end));
    const gapsPx = [distance(pointPx, from), distance(pointPx, to)];
    const nearer = gapsPx[0] < gapsPx[1] ? 0 : 1;
    const isAtEnd = gapsPx[nearer] <= slackPx + END_RADIUS_PX / 2;
    const asidePx = gapsPx[0] * Math.abs(Math.sin(bearing(from, pointPx) - bearing(from, to)));
    if (!isAtEnd && (asidePx > slackPx || gapsPx[1 - nearer] > distance(from, to))) return undefined;
    const grabbed = camera.toWorld(pointPx);
    const place = (ends: Vector[]) => {
      this.#endsCm = ends;
      this.redraw();
    };
    return {
      drag: (toPx) => {
        const { x, y } = camera.toWorld(toPx);
        place(
          endsCm.map((end, at) =>
            isAtEnd && at !== nearer ? end : { x: end.x + x - grabbed.x, y: end.y + y - grabbed.y },
          ),
        );
      },
      cancel: () => place(endsCm),
    };
  }

  draw({ pen, camera, palette }: View & { camera: Camera }): void {
    if (!this.#isOn) return;
    this.#endsCm ??= [0.3, 0.7].map((share) => camera.toWorld({ x: 0.2 * camera.widthPx, y: share * camera.heightPx }));
    const [from, to] = this.#endsCm.map((end) => camera.toScreen(end));
    const [lengthCm, lengthPx] = [distance(this.#endsCm[0], this.#endsCm[1]), distance(from, to)];
    const along = { x: (to.x - from.x) / lengthPx, y: (to.y - from.y) / lengthPx };
    const tickPx = roundedUp(LEAST_TICK_GAP_PX / camera.pxPerCm) * camera.pxPerCm;
    pen.strokeStyle = pen.fillStyle = palette.warn;
    pen.lineWidth = 1.25;
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
    // Zoomed far in, most of it is out of sight.
    const middlePx = (camera.widthPx / 2 - from.x) * along.x + (camera.heightPx / 2 - from.y) * along.y;
    const sightPx = camera.widthPx + camera.heightPx;
    const lastTick = Math.min(lengthPx, middlePx + sightPx) / tickPx;
    for (let tick = Math.max(0, Math.floor((middlePx - sightPx) / tickPx)); tick <= lastTick; tick++) {
      const [x, y, heightPx] = [from.x + tick * tickPx * along.x, from.y + tick * tickPx * along.y, tick % 5 ? 5 : 10];
      pen.moveTo(x, y);
      pen.lineTo(x + heightPx * along.y, y - heightPx * along.x);
    }
    for (const end of [from, to]) addDisc(pen, end, END_RADIUS_PX);
    pen.stroke();

    const decimals = Math.max(0, Math.ceil(Math.log10(camera.pxPerCm)));
    setText(this.#reading, `${fixed(lengthCm, decimals)} cm`);
    const slantRad = Math.acos(Math.abs(along.y) || 0);
    setText(this.#slant, `${fixed(degreesOf(slantRad), 1)}° from the vertical. Drag its ends, or its middle.`);
  }
}
