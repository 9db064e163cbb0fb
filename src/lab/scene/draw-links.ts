// What joins a pivot to its bob: a rod, a coil, a string or a wheel.
import type { Vector } from '../../core/basics/physics/vector.js';
import { isSlack, sagBetween, toward } from './link-geometry.js';
import { addLine, addZigzag, arcAbout, type View, type Path } from './pen.js';
import { isWheel, type PosedPendulum } from './pose.js';

const WHEEL_SPOKES = 3;
const LINK_COIL = { zigzags: 28, halfWidthPx: 11 };

export function drawLinks(
  { pen, camera, palette, newPath }: View,
  pendulums: PosedPendulum[],
  isDetailed: boolean,
): void {
  const [rods, heavyRods, strings] = [newPath(), newPath(), newPath()];
  const add = (path: Path, pointsCm: Vector[]) => addLine(path, camera, pointsCm);
  for (const pendulum of pendulums) {
    const { pivot, hinge, angle, spanCm, stretch = 0, wraps = [], rodMass = 0 } = pendulum;
    if (pendulum.string) {
      const free = isSlack(pendulum) ? sagBetween(hinge, pendulum, spanCm - stretch) : [pendulum];
      add(strings, [pivot, ...wraps, ...free]);
    } else if (pendulum.stiffness) addZigzag(rods, camera.toScreen(pivot), camera.toScreen(pendulum), LINK_COIL);
    else if (isWheel(pendulum)) {
      add(heavyRods, arcAbout(pivot, spanCm, 0, 2 * Math.PI));
      for (let spoke = 0; spoke < WHEEL_SPOKES; spoke++)
        add(rods, [pivot, toward(pivot, angle + (2 * Math.PI * spoke) / WHEEL_SPOKES, spanCm)]);
    } else add(rodMass > 0 ? heavyRods : rods, [pivot, pendulum]);
  }
  pen.strokeStyle = palette.muted;
  pen.lineWidth = isDetailed ? 5 : 1.5;
  pen.stroke(heavyRods);
  pen.lineWidth = isDetailed ? 1.5 : 0.5;
  pen.stroke(rods);
  pen.strokeStyle = palette.text;
  pen.lineWidth = isDetailed ? 0.8 : 0.4;
  pen.stroke(strings);
}
