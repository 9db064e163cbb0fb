// Where everything is at one moment. A pivot may be another bob or ride a cart, so it is worked out, parents first.
import type { PendulumState, State } from '../../core/model/state-types.js';
import type { Cart } from '../../core/model/scenario.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../link/read-pages.js';

export type Moment = Pick<State, 'time' | 'pendulums' | 'carts'>;

export interface PosedPendulum extends PendulumState {
  /** In the world, unlike `pivotX` and `pivotY`. */
  pivot: Vector;
}

export interface PosedCart extends Cart {
  /** Its position and its shake together. */
  displacement: Vector;
  /** A cart has no size or height of its own, so it is the box around its pivots, here before they are displaced. */
  body: { left: number; right: number; bottom: number; top: number };
}

export interface Pose {
  pendulums: ReadonlyMap<number, PosedPendulum>;
  carts: ReadonlyMap<string, PosedCart>;
}

export const EMPTY_POSE: Pose = { pendulums: new Map(), carts: new Map() };

export const distance = (p: Vector, q: Vector): number => Math.hypot(p.x - q.x, p.y - q.y);

/** The point of its rod that lies this far from the pivot. */
export function alongRod({ pivot, angle }: Pick<PosedPendulum, 'pivot' | 'angle'>, distanceCm: number): Vector {
  return { x: pivot.x + distanceCm * Math.sin(angle), y: pivot.y - distanceCm * Math.cos(angle) };
}

/** For a pendulum as the master reported it, whatever it hangs from. */
export function reportedPivotOf({ x, y, angle, length }: PendulumState): Vector {
  return alongRod({ pivot: { x, y }, angle }, -length);
}

function posedCarts({ time, pendulums, carts }: Moment, scenery: Scenery): Map<string, PosedCart> {
  const bodies = new Map<string, PosedCart['body']>();
  for (const { cart, pivotX: x, pivotY: y } of pendulums) {
    if (cart === undefined) continue;
    const { left = x, right = x, bottom = y, top = y } = bodies.get(cart) ?? {};
    bodies.set(cart, {
      left: Math.min(left, x),
      right: Math.max(right, x),
      bottom: Math.min(bottom, y),
      top: Math.max(top, y),
    });
  }
  const posed = new Map<string, PosedCart>();
  for (const { id, position } of carts) {
    const cart = scenery.carts.get(id);
    if (!cart) continue;
    // A shake can be faster than the states come, so it is computed and never interpolated.
    const shake = Math.sin(2 * Math.PI * cart.shakeFrequency * time + cart.shakePhase);
    const displacement = { x: position + cart.shakeX * shake, y: cart.shakeY * shake };
    posed.set(id, {
      ...cart,
      position,
      displacement,
      body: bodies.get(id) ?? { left: 0, right: 0, bottom: 0, top: 0 },
    });
  }
  return posed;
}

export function poseOf(moment: Moment, scenery: Scenery): Pose {
  const carts = posedCarts(moment, scenery);
  const given = new Map(moment.pendulums.map((pendulum) => [pendulum.id, pendulum]));
  const pendulums = new Map<number, PosedPendulum>();

  function pivotOf(pendulum: PendulumState): Vector {
    const { parent, cart, pivotX, pivotY } = pendulum;
    if (parent === undefined && cart === undefined) return { x: pivotX, y: pivotY };
    const above = parent === undefined ? undefined : given.get(parent);
    if (above) return place(above);
    const displacement = cart === undefined ? undefined : carts.get(cart)?.displacement;
    if (displacement) return { x: pivotX + displacement.x, y: pivotY + displacement.y };
    // Its parent is past the pendulums that a state lists, or its cart has not been read yet.
    return reportedPivotOf(pendulum);
  }
  function place(pendulum: PendulumState): PosedPendulum {
    let posed = pendulums.get(pendulum.id);
    if (!posed) {
      const { x, y } = pivotOf(pendulum);
      const pivot = { x, y };
      posed = { ...pendulum, pivot, ...alongRod({ pivot, angle: pendulum.angle }, pendulum.length) };
      pendulums.set(pendulum.id, posed);
    }
    return posed;
  }
  moment.pendulums.forEach(place);
  return { pendulums, carts };
}
