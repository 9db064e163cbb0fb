// A ruler that lies in the scene. Its ends are dragged one by one, and cling to a pivot or a bob. Its middle carries both.
import type { Vector } from '../../../core/basics/physics/vector.js';
import { pictured } from '../../../lab/scene/arm-view.js';
import type { Camera } from '../../../lab/scene/camera.js';
import { bearing, distance } from '../../../lab/scene/link-geometry.js';
import { addDisc, type View } from '../../../lab/scene/pen.js';
import type { Pose } from '../../../lab/scene/pose.js';
import { roundedUp } from '../../../lab/scene/rounded-up.js';
import { element, setText } from '../../dom.js';
import { degreesOf, fixed } from '../../format.js';
import { hidesAnyOf, PLACE_FIELDS } from '../../panels/hidden-fields.js';
import type { Handle } from '../gestures.js';
import type { Overlay } from '../scene.js';
import type { Tool } from './tool.js';

const END_RADIUS_PX = 8;
const CLING_PX = 8;
const LEAST_TICK_GAP_PX = 7;

export class Ruler implements Tool, Overlay {
  readonly name = 'Ruler';
  readonly #reading = element('output', { id: 'ruler-reading' });
  readonly #slant = element('small');
  readonly panel = element('div', { class: 'tool-panel' }, this.#reading, this.#slant);
  #isOn = false;
  /** None until it is first drawn, when it is laid where it can be seen. */
  #endsCm: Vector[] | undefined;
  #pose: Pose | undefined;

  constructor(private readonly redraw: () => void) {}

  setOn(isOn: boolean): void {
    [this.#isOn, this.#endsCm] = [isOn, undefined];
    this.redraw();
  }

  /** Another scene may lie elsewhere, or be of another size. */
  onFit(camera: Camera): void {
    if (!this.#endsCm?.every((end) => camera.shows(end))) this.#endsCm = undefined;
  }

  #clinging(pointCm: Vector, camera: Camera): Vector {
    // Laid by eye it measures a hidden length, but clinging it would give it exactly.
    if (hidesAnyOf(PLACE_FIELDS)) return pointCm;
    let [nearest, gapCm] = [pointCm, CLING_PX / camera.pxPerCm];
    for (const pendulum of this.#pose?.pendulums.values() ?? [])
      for (const mark of [pendulum.pivot, pendulum].map((point) => pictured(point, pendulum.arm)))
        if (distance(mark, pointCm) < gapCm) [nearest, gapCm] = [mark, distance(mark, pointCm)];
    return nearest;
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
        const moved = endsCm.map((end) => ({ x: end.x + x - grabbed.x, y: end.y + y - grabbed.y }));
        place(isAtEnd ? endsCm.with(nearer, this.#clinging(moved[nearer], camera)) : moved);
      },
      cancel: () => place(endsCm),
    };
  }

  draw({ pen, camera, palette }: View & { camera: Camera }, pose: Pose | undefined): void {
    if (!this.#isOn) return;
    this.#pose = pose;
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
    const slantRad = Math.atan2(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    setText(this.#slant, `${fixed(degreesOf(slantRad), 1)}° from the vertical. Drag its ends, or its middle.`);
  }
}
