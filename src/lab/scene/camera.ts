import type { Vector } from '../../core/basics/physics/vector.js';
import type { Extent } from './scene-extent.js';

const MARGIN_PX = { side: 28, top: 76, bottom: 60 };

const clampedScale = (pxPerCm: number) => Math.min(1e4, Math.max(1e-5, pxPerCm));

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

  fit({ isEmpty, left, right, bottom, top }: Extent, marginPx = MARGIN_PX): void {
    if (isEmpty) return;
    const roomWidthPx = this.widthPx - 2 * marginPx.side;
    const roomHeightPx = this.heightPx - marginPx.top - marginPx.bottom;
    this.pxPerCm = clampedScale(Math.min(roomWidthPx / (right - left || 1), roomHeightPx / (top - bottom || 1)));
    this.#centreCm = { x: (left + right) / 2, y: (bottom + top) / 2 };
    this.pan(0, (marginPx.top - marginPx.bottom) / 2);
  }
}
