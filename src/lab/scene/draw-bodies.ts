import type { Obstacle, Peg } from '../../core/model/scenario.js';
import { type Vector, wrappedAngle } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../runs/scenery.js';
import { drawLimits, drawMotor, drawWinch, jointRadiusPxOf } from './draw-joints.js';
import { drawLinks } from './draw-links.js';
import { addDisc, addLine, arcAbout, MOST_LABELLED, type View } from './pen.js';
import { aboveBob, hasWinch, isWheel, type Pose, type PosedPendulum } from './pose.js';
import { seriesOf } from './palette.js';

const LEAST_RADIUS_PX = 1.5;
const LABEL_PX = { letter: 7, line: 14 };
const PEG_RADIUS_PX = 4;
const MOST_DETAILED = 150;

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
  const labels: (Vector & { halfWidthPx: number })[] = [];
  for (const { id, vertices, radius } of obstacles) {
    drawShape(view, vertices, radius, palette.muted);
    if (obstacles.length > MOST_LABELLED) continue;
    const middleX = vertices.reduce((sum, { x }) => sum + x, 0) / vertices.length;
    const foot = camera.toScreen({ x: middleX, y: Math.min(...vertices.map(({ y }) => y)) - radius });
    const label = { x: foot.x, y: foot.y + LABEL_PX.line, halfWidthPx: (LABEL_PX.letter * id.length) / 2 };
    const covers = ({ x, y, halfWidthPx }: typeof label) =>
      Math.abs(x - label.x) < halfWidthPx + label.halfWidthPx && Math.abs(y - label.y) < LABEL_PX.line - 1;
    while (labels.some(covers)) label.y += LABEL_PX.line;
    labels.push(label);
    pen.fillText(id, label.x, label.y, 160);
  }
}

export function drawPegs({ pen, camera, palette, newPath }: View, pegs: readonly Peg[]): void {
  const discs = newPath();
  pen.fillStyle = palette.muted;
  pen.textAlign = 'left';
  for (const peg of pegs) {
    const at = camera.toScreen(peg);
    addDisc(discs, at, PEG_RADIUS_PX);
    if (pegs.length <= MOST_LABELLED) pen.fillText(peg.id, at.x + 9, at.y - 6, 160);
  }
  pen.fillStyle = palette.warn;
  pen.fill(discs);
}

function besideRod(pivotPx: Vector, bobPx: Vector, angleRad: number): Vector {
  return {
    x: (pivotPx.x + bobPx.x) / 2 + 12 * Math.cos(angleRad),
    y: (pivotPx.y + bobPx.y) / 2 - 12 * Math.sin(angleRad) + 4,
  };
}

/** Those of one plane. One path for each colour, so that a thousand pendulums take a dozen drawing calls. */
export function drawPendulums(view: View, pendulums: PosedPendulum[], pose: Pose, shapes: Scenery['shapes']): void {
  const { pen, camera, palette } = view;
  const visible = pendulums.filter((pendulum) => {
    const { x } = camera.toScreen(pendulum.pivot);
    const reachPx = (pendulum.paidOutCm + Math.abs(pendulum.stretch ?? 0) + pendulum.radius) * camera.pxPerCm;
    return shapes.has(pendulum.id) || (x + reachPx >= 0 && x - reachPx <= camera.widthPx);
  });
  const isDetailed = visible.length <= MOST_DETAILED;
  const detailed = isDetailed ? visible : [];
  for (const pendulum of detailed) drawLimits(view, pendulum, pose);
  drawLinks(view, visible, isDetailed);
  const [weights, pivots] = [view.newPath(), view.newPath()];
  const bobs = palette.series.map(() => view.newPath());
  pen.fillStyle = palette.muted;
  pen.textAlign = 'center';
  for (const pendulum of visible) {
    const pivot = camera.toScreen(pendulum.pivot);
    const bob = camera.toScreen(pendulum);
    const { parent, mass, massOffset = 0 } = pendulum;
    if (isDetailed && mass > 0 && massOffset !== 0 && !isWheel(pendulum))
      addDisc(weights, camera.toScreen(aboveBob(pendulum, massOffset)), 5);
    if (isDetailed && parent === undefined) addDisc(pivots, pivot, 3.5);
    if (visible.length <= MOST_LABELLED) {
      // A bob covers a link's pivot, so its number stands beside its rod.
      const label =
        parent === undefined
          ? { x: pivot.x, y: pivot.y - 8.5 - jointRadiusPxOf(pendulum) }
          : besideRod(pivot, bob, pendulum.angle);
      pen.fillText(String(pendulum.id), label.x, label.y);
    }
    if (shapes.has(pendulum.id)) continue;
    addDisc(bobs[seriesOf(pendulum.id)], bob, Math.max(LEAST_RADIUS_PX, pendulum.radius * camera.pxPerCm));
  }
  pen.fill(weights);
  pen.lineWidth = 1.5;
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
  for (const pendulum of detailed) {
    if (hasWinch(pendulum)) drawWinch(view, pendulum);
    if (pendulum.motor) drawMotor(view, camera.toScreen(pendulum.pivot));
  }
}

/** A halo, the plumb line, and the arc between the two. */
export function drawSelection({ pen, camera, palette }: View, pendulum: PosedPendulum, reachCm: number): void {
  const { hinge, spanCm, angle } = pendulum;
  pen.fillStyle = pen.strokeStyle = palette.series[seriesOf(pendulum.id)];
  pen.globalAlpha = 0.18;
  pen.beginPath();
  addDisc(pen, camera.toScreen(pendulum), reachCm * camera.pxPerCm + 6);
  pen.fill();
  pen.beginPath();
  addLine(pen, camera, [hinge, ...arcAbout(hinge, spanCm, 0, wrappedAngle(angle))]);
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
