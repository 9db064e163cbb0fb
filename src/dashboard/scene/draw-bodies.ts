import type { Obstacle } from '../../core/model/scenario.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../link/read-pages.js';
import type { Camera } from './camera.js';
import { alongRod, type Pose, type PosedPendulum } from './pose.js';
import { seriesOf, type Palette } from '../palette.js';

export interface View {
  pen: CanvasRenderingContext2D;
  camera: Camera;
  palette: Palette;
}

const LEAST_RADIUS_PX = 1.5;
export const MOST_LABELLED = 32;
const MOST_DETAILED = 150;

function addDisc(path: CanvasPath, { x, y }: Vector, radiusPx: number): void {
  path.moveTo(x + radiusPx, y);
  path.arc(x, y, radiusPx, 0, 2 * Math.PI);
}

/** A round stroke is exactly the rounding that the physics gives a shape. */
function drawShape({ pen, camera }: View, verticesCm: Vector[], radiusCm: number, colour: string): void {
  const corners = verticesCm.map((vertex) => camera.toScreen(vertex));
  const radiusPx = radiusCm * camera.pxPerCm;
  pen.fillStyle = pen.strokeStyle = colour;
  pen.beginPath();
  if (corners.length === 1) addDisc(pen, corners[0], Math.max(LEAST_RADIUS_PX, radiusPx));
  else {
    for (const { x, y } of corners) pen.lineTo(x, y);
    pen.closePath();
    pen.lineWidth = Math.max(1, 2 * radiusPx);
    pen.stroke();
  }
  pen.fill();
}

export function drawObstacles(view: View, obstacles: readonly Obstacle[]): void {
  const { pen, camera, palette } = view;
  pen.textAlign = 'center';
  for (const { id, vertices, radius } of obstacles) {
    drawShape(view, vertices, radius, palette.muted);
    if (obstacles.length > MOST_LABELLED) continue;
    const middleX = vertices.reduce((sum, { x }) => sum + x, 0) / vertices.length;
    const foot = camera.toScreen({ x: middleX, y: Math.min(...vertices.map(({ y }) => y)) - radius });
    pen.fillText(id, foot.x, foot.y + 14, 160);
  }
}

function besideRod(pivotPx: Vector, bobPx: Vector, angleRad: number): Vector {
  return {
    x: (pivotPx.x + bobPx.x) / 2 + 12 * Math.cos(angleRad),
    y: (pivotPx.y + bobPx.y) / 2 - 12 * Math.sin(angleRad) + 4,
  };
}

/** One path for each colour, so that a thousand pendulums take a dozen drawing calls. */
export function drawPendulums(view: View, { pendulums }: Pose, shapes: Scenery['shapes']): void {
  const { pen, camera, palette } = view;
  const [leftCm, rightCm] = [0, camera.widthPx].map((x) => camera.toWorld({ x, y: 0 }).x);
  const visible = [...pendulums.values()].filter(
    ({ id, pivot, x, radius }) =>
      shapes.has(id) || (Math.max(pivot.x, x + radius) >= leftCm && Math.min(pivot.x, x - radius) <= rightCm),
  );
  const isDetailed = visible.length <= MOST_DETAILED;
  const [rods, heavyRods, weights, pivots] = [new Path2D(), new Path2D(), new Path2D(), new Path2D()];
  const bobs = palette.series.map(() => new Path2D());
  pen.fillStyle = palette.muted;
  pen.textAlign = 'center';
  for (const pendulum of visible) {
    const pivot = camera.toScreen(pendulum.pivot);
    const bob = camera.toScreen(pendulum);
    const { parent, length, mass, massOffset = 0, rodMass = 0 } = pendulum;
    const rod = rodMass > 0 ? heavyRods : rods;
    rod.moveTo(pivot.x, pivot.y);
    rod.lineTo(bob.x, bob.y);
    if (isDetailed && mass > 0 && massOffset !== 0)
      addDisc(weights, camera.toScreen(alongRod(pendulum, length - massOffset)), 5);
    if (isDetailed && parent === undefined) addDisc(pivots, pivot, 3.5);
    if (visible.length <= MOST_LABELLED) {
      // A bob covers a link's pivot, so its number stands beside its rod.
      const label = parent === undefined ? { x: pivot.x, y: pivot.y - 12 } : besideRod(pivot, bob, pendulum.angle);
      pen.fillText(String(pendulum.id), label.x, label.y);
    }
    if (shapes.has(pendulum.id)) continue;
    addDisc(bobs[seriesOf(pendulum.id)], bob, Math.max(LEAST_RADIUS_PX, pendulum.radius * camera.pxPerCm));
  }
  pen.strokeStyle = palette.muted;
  pen.lineWidth = isDetailed ? 5 : 1.5;
  pen.stroke(heavyRods);
  pen.fill(weights);
  pen.lineWidth = isDetailed ? 1.5 : 0.5;
  pen.stroke(rods);
  pen.fillStyle = palette.scene;
  pen.fill(pivots);
  pen.strokeStyle = palette.text;
  pen.stroke(pivots);
  bobs.forEach((path, series) => {
    pen.fillStyle = palette.series[series];
    pen.fill(path);
  });
  for (const { id, x, y, angle, radius } of visible) {
    const vertices = shapes.get(id);
    if (!vertices) continue;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const turned = vertices.map((v) => ({ x: x + v.x * cos - v.y * sin, y: y + v.x * sin + v.y * cos }));
    drawShape(view, turned, radius, palette.series[seriesOf(id)]);
  }
}

/** A halo, the plumb line, and the arc between the two. */
export function drawSelection({ pen, camera, palette }: View, pendulum: PosedPendulum, reachCm: number): void {
  const pivot = camera.toScreen(pendulum.pivot);
  const lengthPx = pendulum.length * camera.pxPerCm;
  const angleRad = Math.atan2(Math.sin(pendulum.angle), Math.cos(pendulum.angle));
  pen.fillStyle = pen.strokeStyle = palette.series[seriesOf(pendulum.id)];
  pen.globalAlpha = 0.18;
  pen.beginPath();
  addDisc(pen, camera.toScreen(pendulum), reachCm * camera.pxPerCm + 6);
  pen.fill();
  pen.beginPath();
  pen.moveTo(pivot.x, pivot.y);
  pen.arc(pivot.x, pivot.y, lengthPx, Math.PI / 2, Math.PI / 2 - angleRad, angleRad > 0);
  pen.globalAlpha = 0.06;
  pen.fill();
  pen.globalAlpha = 0.4;
  pen.lineWidth = 1;
  pen.stroke();
  pen.globalAlpha = 1;
}

export function drawContact(
  { pen, camera }: View,
  pointCm: Vector,
  colour: string,
  ringPx: number,
  opacity: number,
): void {
  const point = camera.toScreen(pointCm);
  pen.fillStyle = pen.strokeStyle = colour;
  pen.globalAlpha = opacity;
  pen.lineWidth = 1.5;
  pen.beginPath();
  addDisc(pen, point, 2.5);
  pen.fill();
  if (ringPx > 0) addDisc(pen, point, ringPx);
  pen.stroke();
  pen.globalAlpha = 1;
}
