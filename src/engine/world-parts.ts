// A world's carts and springs as users know them, as they are now. Nothing here changes it.
import { keyOfPart } from '../dynamics/bodies.js';
import type { Part } from '../dynamics/mechanism.js';
import { Motion } from '../dynamics/motion.js';
import { cartOfPart } from '../dynamics/parts.js';
import type { Cart } from '../model/scenario.js';
import type { World } from './world.js';

export function partIn({ bodies }: World, kind: 'cart' | 'spring', id: string): Part | undefined {
  return bodies.parts.get(keyOfPart({ kind, id }));
}

export function cartIn(world: World, id: string): Cart | undefined {
  const [part, slot] = [partIn(world, 'cart', id), world.bodies.carriageOf(id)];
  if (!part || slot === undefined) return undefined;
  const { angle, velocity } = world.bodies.motionAt(slot, world.atSeconds, new Motion());
  // Adding 0 turns −0 into 0.
  return Object.assign(cartOfPart(part), { position: angle + 0, velocity: velocity + 0 });
}
