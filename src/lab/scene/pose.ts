// Where everything is at one moment. A pivot may be another bob or ride a cart, so it is worked out, parents first.
import type { PendulumState, State } from '../../core/model/state-types.js';
import { isArm } from '../../core/model/cart-fields.js';
import type { Cart } from '../../core/model/scenario.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Scenery } from '../runs/scenery.js';
import { type ArmPlace, pictured } from './arm-view.js';
import { paidOutCmOf, spanCmOf, toward } from './link-geometry.js';
import { type Stand, standsOf } from './place-arms.js';

export type Moment = Pick<State, 'time' | 'pendulums' | 'carts'>;

/** Its points are in the world, unlike `pivotX` and `pivotY`; or, if it has an `arm`, in that arm's plane. */
export interface PosedPendulum extends PendulumState {
  pivot: Vector;
  /** What it swings about: the last peg that has caught it, or else its pivot. */
  hinge: Vector;
  /** From the hinge to the bob. */
  spanCm: number;
  /** Its length with the pump's share. */
  paidOutCm: number;
  /** The one that carries it, or the top of its chain. */
  arm: PosedArm | undefined;
}

export interface PosedArm extends Omit<Cart, keyof ArmPlace>, ArmPlace, Stand {
  pivots: Vector[];
}

export interface PosedCart extends Cart {
  /** Its position and its shake together. */
  displacement: Vector;
  /** A cart has no size or height of its own, so it is the box around its pivots, here before they are displaced. */
  body: { left: number; right: number; bottom: number; top: number };
}

export interface Pose {
  pendulums: ReadonlyMap<number, PosedPendulum>;
  /** Those on rails. */
  carts: ReadonlyMap<string, PosedCart>;
  arms: ReadonlyMap<string, PosedArm>;
}

export const EMPTY_POSE: Pose = { pendulums: new Map(), carts: new Map(), arms: new Map() };

/** In the picture. */
export const tipOf = (arm: PosedArm): Vector => pictured({ x: 0, y: arm.heightCm }, arm);

export const baseRadiusCmOf = ({ armLength, heightCm, floorCm }: PosedArm): number =>
  Math.max(0.5 * armLength, 0.25 * (heightCm - floorCm));

export const hasWinch = ({ hoistSpeed, hoistAcceleration, pump }: PendulumState): boolean =>
  (hoistSpeed ?? hoistAcceleration ?? pump) !== undefined;

/** All its mass turns about its pivot, as a reaction wheel's does. */
export const isWheel = ({
  inertia = 0,
  massOffset,
  length,
  rodMass = 0,
}: Pick<PendulumState, 'inertia' | 'massOffset' | 'length' | 'rodMass'>): boolean =>
  inertia > 0 && massOffset === length && rodMass === 0;

export function reachCmOf({ id, radius }: PendulumState, shapes: Scenery['shapes']): number {
  return radius + Math.max(0, ...(shapes.get(id) ?? []).map(({ x, y }) => Math.hypot(x, y)));
}

/** The point of its rod that lies this far from the bob. */
export const aboveBob = (pendulum: PosedPendulum, offsetCm: number): Vector =>
  toward(pendulum, pendulum.angle, -offsetCm);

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
    if (!cart || isArm(cart)) continue;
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

function posedArms(
  { carts }: Moment,
  given: ReadonlyMap<number, PendulumState>,
  scenery: Scenery,
): Map<string, PosedArm> {
  const stands = standsOf(given, scenery);
  const posed = new Map<string, PosedArm>();
  for (const { id, angle = 0 } of carts) {
    const [cart, stand] = [scenery.carts.get(id), stands.get(id)];
    if (cart?.armLength !== undefined && stand)
      posed.set(id, { ...cart, ...stand, armLength: cart.armLength, angle, pivots: [] });
  }
  return posed;
}

export function poseOf(moment: Moment, scenery: Scenery): Pose {
  const { time } = moment;
  const given = new Map(moment.pendulums.map((pendulum) => [pendulum.id, pendulum]));
  const [carts, arms] = [posedCarts(moment, scenery), posedArms(moment, given, scenery)];
  const pendulums = new Map<number, PosedPendulum>();

  function mountOf(pendulum: PendulumState): { pivot: Vector; arm?: PosedArm } {
    const { parent, cart, pivotX, pivotY } = pendulum;
    const pivot = { x: pivotX, y: pivotY };
    if (parent === undefined && cart === undefined) return { pivot };
    const above = parent === undefined ? undefined : given.get(parent);
    if (above) {
      const { x, y, arm } = place(above);
      return { pivot: { x, y }, arm };
    }
    const arm = cart === undefined ? undefined : arms.get(cart);
    arm?.pivots.push(pivot);
    if (arm) return { pivot, arm };
    const displacement = cart === undefined ? undefined : carts.get(cart)?.displacement;
    if (displacement) return { pivot: { x: pivotX + displacement.x, y: pivotY + displacement.y } };
    // Its parent is past the pendulums that a state lists, or its cart has not been read yet.
    return { pivot: toward(pendulum, pendulum.angle, -spanCmOf(pendulum, time)) };
  }
  function place(pendulum: PendulumState): PosedPendulum {
    let posed = pendulums.get(pendulum.id);
    if (!posed) {
      const { pivot, arm } = mountOf(pendulum);
      const [hinge, spanCm] = [pendulum.wraps?.at(-1) ?? pivot, spanCmOf(pendulum, time)];
      const paidOutCm = paidOutCmOf(pendulum, time);
      posed = { ...pendulum, pivot, hinge, spanCm, paidOutCm, arm, ...toward(hinge, pendulum.angle, spanCm) };
      pendulums.set(pendulum.id, posed);
    }
    return posed;
  }
  moment.pendulums.forEach(place);
  return { pendulums, carts, arms };
}
