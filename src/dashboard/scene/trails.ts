import type { Vector } from '../../core/basics/physics/vector.js';
import { seriesOf } from '../../lab/scene/palette.js';
import { pictured } from '../../lab/scene/arm-view.js';
import type { View } from '../../lab/scene/pen.js';
import type { Pose } from '../../lab/scene/pose.js';

const MOST_POINTS = 900;
/** With more pendulums, only the selected one leaves a trail. */
const MOST_TRAILS = 16;

/** Where the bobs have lately been drawn. */
export class Trails {
  isOn = false;
  #points = new Map<number, Vector[]>();
  #timeSeconds = 0;

  clear(): void {
    this.#points.clear();
  }

  extend({ pendulums }: Pose, timeSeconds: number, selectedId: number | undefined): void {
    if (!this.isOn || timeSeconds < this.#timeSeconds) this.clear();
    const hasMoved = timeSeconds !== this.#timeSeconds;
    this.#timeSeconds = timeSeconds;
    if (!this.isOn || !hasMoved) return;
    const followed = [...pendulums.values()].filter(({ id }) => pendulums.size <= MOST_TRAILS || id === selectedId);
    this.#points = new Map(
      followed.map(({ id, x, y, arm }) => [
        id,
        [...(this.#points.get(id) ?? []).slice(-MOST_POINTS), pictured({ x, y }, arm)],
      ]),
    );
  }

  draw({ pen, camera, palette }: View): void {
    pen.globalAlpha = 0.45;
    pen.lineWidth = 1.25;
    for (const [id, points] of this.#points) {
      pen.strokeStyle = palette.series[seriesOf(id)];
      pen.beginPath();
      for (const { x, y } of points.map((point) => camera.toScreen(point))) pen.lineTo(x, y);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}
