// What is drawn with, and the strokes that several drawings share.
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Palette } from './palette.js';
import { type ArmPlace, pictured } from './arm-view.js';
import type { Camera } from './camera.js';
import { toward } from './link-geometry.js';

export type Lens = Pick<Camera, 'toScreen' | 'pxPerCm' | 'widthPx'>;

/** These two are the part of a browser's canvas that is used, so that an SVG can stand in for one. */
export interface Path {
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  closePath(): void;
  rect(x: number, y: number, width: number, height: number): void;
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
  arc(x: number, y: number, radius: number, fromRad: number, toRad: number): void;
  ellipse(x: number, y: number, radiusX: number, radiusY: number, tilt: 0, fromRad: number, toRad: number): void;
}

export interface Pen extends Path {
  fillStyle: string | object;
  strokeStyle: string | object;
  lineWidth: number;
  lineCap: string;
  globalAlpha: number;
  font: string;
  textAlign: string;
  setLineDash(lengths: number[]): void;
  beginPath(): void;
  fill(path?: Path): void;
  stroke(path?: Path): void;
  fillRect(x: number, y: number, width: number, height: number): void;
  fillText(text: string, x: number, y: number, mostWidth?: number): void;
}

export interface View {
  pen: Pen;
  newPath: () => Path;
  camera: Lens;
  palette: Palette;
}

interface Coil {
  zigzags: number;
  halfWidthPx: number;
}

export const MOST_LABELLED = 32;
const ARC_STEP_RAD = 0.04;
/** The share of a spring that is straight, at each end. */
const SPRING_LEAD = 0.15;

/** For points of the plane in which that arm's pendulums swing. */
export function viewOfPlane(view: View, arm: ArmPlace | undefined): View {
  const { camera } = view;
  const { pxPerCm, widthPx } = camera;
  return arm
    ? { ...view, camera: { pxPerCm, widthPx, toScreen: (point) => camera.toScreen(pictured(point, arm)) } }
    : view;
}

export function addDisc(path: Path, { x, y }: Vector, radiusPx: number): void {
  path.moveTo(x + radiusPx, y);
  path.arc(x, y, radiusPx, 0, 2 * Math.PI);
}

export function addLine(path: Path, camera: Lens, pointsCm: readonly Vector[]): void {
  pointsCm.forEach((point, index) => {
    const { x, y } = camera.toScreen(point);
    if (index === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
  });
}

/** As points, since an arm's plane is seen askew. The angles are a rod's. */
export function arcAbout(centre: Vector, radiusCm: number, fromRad: number, toRad: number): Vector[] {
  const steps = Math.max(1, Math.ceil(Math.abs(toRad - fromRad) / ARC_STEP_RAD));
  return Array.from({ length: steps + 1 }, (_, step) =>
    toward(centre, fromRad + ((toRad - fromRad) * step) / steps, radiusCm),
  );
}

export function addZigzag(path: Path, from: Vector, to: Vector, { zigzags, halfWidthPx }: Coil): void {
  const along = { x: to.x - from.x, y: to.y - from.y };
  // In lengths of the spring, so that a tiny one stays slim.
  const halfWidth = Math.min(0.1, halfWidthPx / Math.hypot(along.x, along.y));
  const lineTo = (share: number, aside: number) =>
    path.lineTo(from.x + share * along.x - aside * along.y, from.y + share * along.y + aside * along.x);
  path.moveTo(from.x, from.y);
  lineTo(SPRING_LEAD, 0);
  for (let turn = 0; turn < zigzags; turn++)
    lineTo(SPRING_LEAD + ((1 - 2 * SPRING_LEAD) * (turn + 0.5)) / zigzags, turn % 2 ? halfWidth : -halfWidth);
  lineTo(1 - SPRING_LEAD, 0);
  lineTo(1, 0);
}
