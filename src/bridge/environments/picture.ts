// An environment's frame. resvg's WebAssembly build draws it, since the Python package cannot carry a native module.
import { readFileSync } from 'node:fs';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { viewOf } from '../../core/engine/report-world-state.js';
import type { World } from '../../core/engine/world.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import { sceneryOf } from '../../lab/runs/scenery.js';
import type { Camera } from '../../lab/scene/camera.js';
import { drawnOnPaper } from '../../lab/scene/draw-on-paper.js';
import { poseOf } from '../../lab/scene/pose.js';
import { cameraOnWholeReach } from '../../lab/scene/still-camera.js';

/** Video encoders want multiples of 16. */
const [WIDTH_PX, HEIGHT_PX] = [640, 480];

// scripts/build-python-engine.js puts both beside the bundle.
const besideThis = (name: string) => readFileSync(new URL(name, import.meta.url));
await initWasm(besideThis('index_bg.wasm'));
const font = { fontBuffers: [besideThis('DejaVuSans.ttf')] };

export const cameraFor = (scenario: ScenarioInput): Camera =>
  cameraOnWholeReach(new LocalEngine(scenario).simulation.world, WIDTH_PX, HEIGHT_PX);

/** `rgba` is bytes, viewed as the doubles that a frame on the pipe can carry. */
export function pictureOf(world: World, camera: Camera) {
  const scenery = sceneryOf(world);
  const pen = drawnOnPaper(camera, poseOf(viewOf(world, { limit: Infinity }), scenery), scenery);
  const drawing = new Resvg(pen.svg(WIDTH_PX, HEIGHT_PX), { font });
  const image = drawing.render();
  const rgba = new Float64Array(image.pixels.buffer);
  image.free();
  drawing.free();
  return { widthPx: WIDTH_PX, rgba };
}
