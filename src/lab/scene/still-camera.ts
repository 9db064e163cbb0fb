// A camera for a scene that a controller will move in ways that nobody can foresee.
import { viewOf } from '../../core/engine/report-world-state.js';
import type { World } from '../../core/engine/world.js';
import { sceneryOf } from '../runs/scenery.js';
import { Camera } from './camera.js';
import { poseOf } from './pose.js';
import { extentOfAll } from './scene-extent.js';

/** In lengths of the longest pendulum: how far each way a rail with no end stops is shown. A cart-pole's track is so. */
const OPEN_RAIL_LENGTHS = 2.4;

/** It shows every pendulum going all the way round, and every cart all along its rail. */
export function cameraOnWholeReach(world: World, widthPx: number, heightPx: number): Camera {
  const scenery = sceneryOf(world);
  const view = viewOf(world, { limit: Infinity });
  const pendulums = view.pendulums.map((pendulum) => ({ ...pendulum, angularVelocity: Infinity }));
  const pose = poseOf({ ...view, pendulums }, scenery);
  const railCm = OPEN_RAIL_LENGTHS * pendulums.reduce((most, { length }) => Math.max(most, length), 0);
  for (const cart of pose.carts.values()) {
    cart.minPosition ??= cart.position - railCm;
    cart.maxPosition ??= cart.position + railCm;
  }
  const camera = Object.assign(new Camera(), { widthPx, heightPx });
  camera.fit(extentOfAll(pose, scenery));
  return camera;
}
