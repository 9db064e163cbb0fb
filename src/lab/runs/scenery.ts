// What a picture of a scene needs besides its state.
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Bodies } from '../../core/dynamics/bodies/bodies.js';
import { springOfAccessory } from '../../core/dynamics/bodies/cart-and-spring-records.js';
import { cartIn, forcesAmong } from '../../core/engine/find-in-world.js';
import type { World } from '../../core/engine/world.js';
import type { Force } from '../../core/model/force.js';
import type { Cart, Obstacle, Peg, Pendulum, Spring } from '../../core/model/scenario.js';

export interface Scenery {
  /** By pendulum id, for each bob that is not a disc. */
  shapes: ReadonlyMap<number, Vector[]>;
  obstacles: readonly Obstacle[];
  carts: ReadonlyMap<string, Cart>;
  springs: readonly Spring[];
  pegs: readonly Peg[];
  forces: readonly Force[];
}

/** Those of obstacles, and of bobs that are not discs. */
export const outlinedSlotsOf = (bodies: Bodies): number[] =>
  bodies.slots.filter((slot) => bodies.isFixed(slot) || bodies.shapes[slot].length > 0);

export function outlinesIn(bodies: Bodies, slots: readonly number[]) {
  const shapes: Pick<Pendulum, 'id' | 'vertices' | 'radius'>[] = [];
  const obstacles: Obstacle[] = [];
  for (const slot of slots) {
    const id = bodies.idOf(slot);
    const { vertices, radius, pivotX, pivotY } = bodies.pendulumIn(slot);
    const placed = (vertices.length > 0 ? vertices : [{ x: 0, y: 0 }]).map(({ x, y }) => ({
      x: pivotX + x,
      y: pivotY + y,
    }));
    if (typeof id === 'number') shapes.push({ id, vertices, radius });
    else obstacles.push({ id, vertices: placed, radius });
  }
  return { shapes, obstacles };
}

export function sceneryOf(world: World): Scenery {
  const { bodies } = world;
  const { shapes, obstacles } = outlinesIn(bodies, outlinedSlotsOf(bodies));
  const parts = [...bodies.accessories.values()];
  const carts = parts.flatMap(({ kind, id }) => (kind === 'cart' ? (cartIn(world, id) ?? []) : []));
  return {
    shapes: new Map(shapes.map(({ id, vertices }) => [id, vertices])),
    obstacles,
    carts: new Map(carts.map((cart) => [cart.id, cart])),
    springs: parts.filter(({ kind }) => kind === 'spring').map(springOfAccessory),
    pegs: bodies.pegs.map((peg) => ({ ...peg })),
    forces: forcesAmong(parts),
  };
}
