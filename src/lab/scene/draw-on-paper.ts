// The scene as the dashboard draws it, on white, for a picture.
import type { Scenery } from '../runs/scenery.js';
import { COLOURS } from '../figures/figure.js';
import type { Camera } from './camera.js';
import { drawGrid, drawScaleBar } from './draw-backdrop.js';
import { drawScene } from './draw-scene.js';
import { type Palette, SERIES_COUNT } from './palette.js';
import type { Pose } from './pose.js';
import { SvgPath, SvgPen } from './svg-pen.js';

export const PAPER: Palette = {
  scene: '#ffffff',
  grid: '#eef1f5',
  border: '#d9dee7',
  text: '#18202e',
  muted: '#5d697c',
  danger: '#cb2d3e',
  warn: '#a35d00',
  font: '12px',
  series: COLOURS.slice(0, SERIES_COUNT),
};

export function drawnOnPaper(camera: Camera, pose: Pose, scenery: Scenery): SvgPen {
  const pen = Object.assign(new SvgPen(), { font: PAPER.font });
  drawGrid(pen, camera, PAPER);
  drawScene({ pen, newPath: () => new SvgPath(), camera, palette: PAPER }, pose, scenery);
  drawScaleBar(pen, camera, PAPER);
  return pen;
}
