// A scenario as it starts, drawn small.
import type { Scenario } from '../../core/model/scenario.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import { Camera } from '../../lab/scene/camera.js';
import { drawScene } from '../../lab/scene/draw-scene.js';
import { type Moment, poseOf } from '../../lab/scene/pose.js';
import { Extent, widenToHold, widenToHoldScenery } from '../../lab/scene/scene-extent.js';
import { element } from '../dom.js';
import { onThemeChange, readPalette } from '../palette.js';

const SIZE_PX = { width: 440, height: 280 };
const MARGIN_PX = 30;

export function pictureOf(scenario: Scenario): HTMLCanvasElement {
  const { pendulums, carts, obstacles, springs, pegs = [], forces = [] } = scenario;
  const scenery: Scenery = {
    shapes: new Map(pendulums.flatMap(({ id, vertices }) => (vertices.length > 0 ? [[id, vertices]] : []))),
    carts: new Map(carts.map((cart) => [cart.id, cart])),
    ...{ obstacles, springs, pegs, forces },
  };
  // A pose works the places out, and a picture needs nothing else that a run would add.
  const pose = poseOf({ time: 0, pendulums, carts } as unknown as Moment, scenery);
  const extent = new Extent();
  widenToHold(extent, pose, scenery);
  widenToHoldScenery(extent, pose, scenery);
  const { left, right, bottom, top } = extent;
  const { width, height } = SIZE_PX;
  const pxPerCm = Math.min((width - 2 * MARGIN_PX) / (right - left), (height - 2 * MARGIN_PX) / (top - bottom));
  const camera = Object.assign(new Camera(), { widthPx: width, heightPx: height, pxPerCm });
  camera.centreOn({ x: (left + right) / 2, y: (bottom + top) / 2 });

  const canvas = Object.assign(element('canvas', { 'aria-hidden': 'true' }), SIZE_PX);
  function draw(): void {
    const [pen, palette] = [canvas.getContext('2d'), readPalette()];
    if (!pen) return;
    pen.clearRect(0, 0, width, height);
    pen.font = palette.font;
    drawScene({ pen, newPath: () => new Path2D(), camera, palette }, pose, scenery);
  }
  onThemeChange(draw);
  draw();
  return canvas;
}
