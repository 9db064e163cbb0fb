import type { PendulumState } from '../../model/reports.js';
import type { Vector } from '../../model/vector.js';
import type { Scenery } from '../paged.js';
import { reachCmOf } from './grip.js';

const MARGIN_PX = { side: 28, top: 76, bottom: 60 };
const LEAST_SWING_RAD = 0.35;
const LEAST_LEGIBLE_ROD_PX = 40;
const NEIGHBOURS_IN_CLOSE_UP = 20;
const CM_PER_M = 100;

const clampedScale = (pxPerCm: number) => Math.min(1e4, Math.max(1e-5, pxPerCm));

/** How far its present energy can carry it. */
function swingRadOf({ angle, angularVelocity, length, gravity }: PendulumState): number {
  const rise = angularVelocity === 0 ? 0 : (angularVelocity ** 2 * length) / CM_PER_M / (2 * Math.abs(gravity));
  return Math.max(LEAST_SWING_RAD, Math.acos(Math.max(-1, Math.cos(angle) - rise)));
}

/** Maps the world (cm, y up) to the canvas (CSS px, y down). */
export class Camera {
  widthPx = 1;
  heightPx = 1;
  pxPerCm = 5;
  #centreCm: Vector = { x: 0, y: 25 };

  toScreen({ x, y }: Vector): Vector {
    return {
      x: this.widthPx / 2 + (x - this.#centreCm.x) * this.pxPerCm,
      y: this.heightPx / 2 - (y - this.#centreCm.y) * this.pxPerCm,
    };
  }

  toWorld({ x, y }: Vector): Vector {
    return {
      x: this.#centreCm.x + (x - this.widthPx / 2) / this.pxPerCm,
      y: this.#centreCm.y - (y - this.heightPx / 2) / this.pxPerCm,
    };
  }

  shows(pointCm: Vector): boolean {
    const { x, y } = this.toScreen(pointCm);
    return x >= 0 && x <= this.widthPx && y >= 0 && y <= this.heightPx;
  }

  centreOn(pointCm: Vector): void {
    this.#centreCm = pointCm;
  }

  pan(rightPx: number, downPx: number): void {
    this.#centreCm = this.toWorld({ x: this.widthPx / 2 - rightPx, y: this.heightPx / 2 - downPx });
  }

  zoom(factor: number, aboutPx: Vector = { x: this.widthPx / 2, y: this.heightPx / 2 }): void {
    const aboutCm = this.toWorld(aboutPx);
    this.pxPerCm = clampedScale(this.pxPerCm * factor);
    const movedPx = this.toScreen(aboutCm);
    this.pan(aboutPx.x - movedPx.x, aboutPx.y - movedPx.y);
  }

  /** A long row that fits the canvas is a hairline, so then this shows one pendulum and its neighbours. */
  closeInOn(focus: PendulumState, pendulums: readonly PendulumState[], { shapes }: Scenery): void {
    if (pendulums.length <= NEIGHBOURS_IN_CLOSE_UP || focus.length * this.pxPerCm >= LEAST_LEGIBLE_ROD_PX) return;
    const distanceCmOf = ({ pivotX, pivotY }: PendulumState) =>
      Math.hypot(pivotX - focus.pivotX, pivotY - focus.pivotY);
    const nearest = pendulums.toSorted((p, q) => distanceCmOf(p) - distanceCmOf(q)).slice(0, NEIGHBOURS_IN_CLOSE_UP);
    this.fit(nearest, { shapes, obstacles: [] });
  }

  fit(pendulums: readonly PendulumState[], { shapes, obstacles }: Scenery): void {
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    const include = (x: number, y: number, radius: number) => {
      [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
      [bottom, top] = [Math.min(bottom, y - radius), Math.max(top, y + radius)];
    };
    for (const pendulum of pendulums) {
      const { pivotX, pivotY, length } = pendulum;
      const reachCm = reachCmOf(pendulum, shapes);
      const swingRad = swingRadOf(pendulum);
      const sidewaysCm = length * Math.sin(Math.min(swingRad, Math.PI / 2));
      include(pivotX, pivotY, 0);
      include(pivotX - sidewaysCm, pivotY - length, reachCm);
      include(pivotX + sidewaysCm, pivotY - length * Math.cos(swingRad), reachCm);
    }
    for (const { vertices, radius } of obstacles) for (const { x, y } of vertices) include(x, y, radius);
    if (left > right) return;
    const roomWidthPx = this.widthPx - 2 * MARGIN_PX.side;
    const roomHeightPx = this.heightPx - MARGIN_PX.top - MARGIN_PX.bottom;
    this.pxPerCm = clampedScale(Math.min(roomWidthPx / (right - left || 1), roomHeightPx / (top - bottom || 1)));
    this.#centreCm = { x: (left + right) / 2, y: (bottom + top) / 2 };
    this.pan(0, (MARGIN_PX.top - MARGIN_PX.bottom) / 2);
  }
}
