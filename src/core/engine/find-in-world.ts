// A world's carts, springs and forces as users know them, as they are now. Nothing here changes it.
import { keyOfAccessory, type Bodies } from '../dynamics/bodies/bodies.js';
import type { Accessory } from '../dynamics/mechanism.js';
import { Motion } from '../basics/physics/body-motion.js';
import { forceOfAccessory } from '../dynamics/bodies/force-records.js';
import { cartOfAccessory, isServo, springOfAccessory } from '../dynamics/bodies/cart-and-spring-records.js';
import { isArm } from '../model/cart-fields.js';
import type { Subject } from '../model/event-kinds.js';
import type { Scene } from '../model/linkage/scene.js';
import { describeBody, type BodyId } from '../model/control-loop-types.js';
import type { Cart, Force, Spring } from '../model/scenario.js';
import type { World } from './world.js';
import { presentAccessory } from '../dynamics/assembly/group-joined-bodies.js';

export function accessoryIn({ bodies }: World, kind: 'cart' | 'spring' | 'force', id: string): Accessory | undefined {
  return bodies.accessories.get(keyOfAccessory({ kind, id }));
}

export function cartIn(world: World, id: string): Cart | undefined {
  const [accessory, slot] = [accessoryIn(world, 'cart', id), world.bodies.carriageOf(id)];
  if (!accessory || slot === undefined) return undefined;
  const { angle, velocity } = world.bodies.motionAt(slot, world.atSeconds, new Motion());
  const cart = cartOfAccessory(presentAccessory(world.bodies, accessory));
  // Adding 0 turns −0 into 0.
  const [place, rate] = [angle + 0, velocity + 0];
  const motion = isArm(cart) ? { angle: place, angularVelocity: rate } : { position: place, velocity: rate };
  return world.withOwnStates(slot, Object.assign(cart, motion));
}

export function springIn(world: World, id: string): Spring | undefined {
  const accessory = accessoryIn(world, 'spring', id);
  return accessory && springOfAccessory(accessory);
}

export function isServoIn(bodies: Bodies, slot: number): boolean {
  const cart = bodies.cartIn(slot);
  return cart !== undefined && isServo(cart);
}

export function forceIn(world: World, id: string): Force | undefined {
  const accessory = accessoryIn(world, 'force', id);
  return accessory && forceOfAccessory(accessory);
}

export const forcesAmong = (accessories: Iterable<Accessory>): Force[] =>
  [...accessories].filter(({ kind }) => kind === 'force').map(forceOfAccessory);

/** Only a pendulum, a cart and an obstacle have one. */
export function slotOfSubject(bodies: Bodies, { noun, id }: Subject): number | undefined {
  if (noun === 'cart') return bodies.carriageOf(id);
  return noun === 'pendulum' || noun === 'obstacle' ? bodies.slotOf(id) : undefined;
}

/** Of a body that is known to exist. */
export function slotOfBody(bodies: Bodies, id: BodyId): number {
  const slot = typeof id === 'number' ? bodies.slotOf(id) : bodies.carriageOf(id);
  if (slot === undefined) throw new Error(`there is no ${describeBody(id)}`);
  return slot;
}

/** Of a pendulum or a carriage. */
export const idOfBody = ({ rails, rank }: Bodies, slot: number): BodyId => rails.get(slot)?.id ?? rank[slot];

export function sceneOf(world: World): Scene {
  const { bodies } = world;
  return {
    has(subject) {
      const { noun, id } = subject;
      if (noun === 'spring' || noun === 'force') return accessoryIn(world, noun, id) !== undefined;
      if (noun === 'parameter') return Object.hasOwn(world.parameters, id);
      return noun === 'peg' ? bodies.pegs.some((peg) => peg.id === id) : slotOfSubject(bodies, subject) !== undefined;
    },
    force: (id) => forceIn(world, id),
    parameterNames: () => Object.keys(world.parameters),
    cart: (id) => cartIn(world, id),
    spring: (id) => springIn(world, id),
    pendulum(id) {
      const slot = bodies.slotOf(id);
      return slot === undefined ? undefined : world.pendulumIn(slot);
    },
    dependentsOf(holder) {
      const slot = slotOfSubject(bodies, holder);
      const { slots = [], accessories = [] } = (slot === undefined ? undefined : bodies.assemblyOf(slot)) ?? {};
      const hanging = slots.filter((member) => {
        const mount = bodies.mounts.get(member);
        return (mount?.parent ?? mount?.cart) === holder.id;
      });
      const tied = accessories.filter(({ pendulums, carts = [] }) => [...pendulums, ...carts].includes(holder.id));
      return [
        ...hanging.map((member): Subject => ({ noun: 'pendulum', id: bodies.rank[member] })),
        ...tied.map(({ kind, id }): Subject => ({ noun: kind === 'force' ? kind : 'spring', id })),
      ];
    },
  };
}
