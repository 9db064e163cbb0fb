import { cartOfAccessory, accessoryOfCart, accessoryOfSpring } from '../dynamics/bodies/cart-and-spring-records.js';
import { AS_IT_STANDS } from '../dynamics/check-scenario-joins.js';
import { tooFast } from '../dynamics/lone/refuse-too-fast.js';
import { fieldsOfCartChange, pendulumAfter, springAfter } from '../model/set-and-unset.js';
import {
  describeSubject,
  kindOf,
  membershipChangeOf,
  subjectOf,
  type Action,
  type ActionByKind,
  type EventKind,
  type Subject,
} from '../model/event-kinds.js';
import { LIMITS } from '../basics/limits.js';
import { tied } from '../model/linkage/join-problems.js';
import { refusalOf } from '../model/linkage/event-refusals.js';
import type { Pendulum } from '../model/scenario.js';
import type { LooseSpring } from '../model/spring-fields.js';
import { problemOfHanging, problemOfTying } from './events/join-checks.js';
import { changedCart } from './keep-shake-phase.js';
import { cartIn, accessoryIn, sceneOf, springIn } from './find-in-world.js';
import type { World } from './world.js';
import { changedBody } from '../model/part-fields.js';

type Act<Details> = (world: World, details: Details) => string | undefined;

function unfailing<Details>(change: (world: World, details: Details) => void): Act<Details> {
  return (world, details) => {
    change(world, details);
    return undefined;
  };
}

/** Each changes the world; or changes nothing, and returns why. `act` has made the checks that they share. */
const ACTS: { [Kind in EventKind]: Act<ActionByKind[Kind]> } = {
  push: (world, { pendulum, angle = 0, angularVelocity = 0 }) =>
    change(world, pendulum, (before) => ({
      ...before,
      angle: before.angle + angle,
      angularVelocity: before.angularVelocity + angularVelocity,
    })),
  set: (world, set) => change(world, set.pendulum, (before) => pendulumAfter(before, set)),
  addPendulum(world, pendulum) {
    const problem = problemOfHanging(world, pendulum);
    if (problem === undefined) world.putPendulum(pendulum);
    return problem;
  },
  removePendulum: unfailing((world, { pendulum }) => world.remove(known(world.bodies.slotOf(pendulum)))),
  addObstacle: unfailing((world, obstacle) => world.addObstacle(obstacle)),
  removeObstacle: unfailing((world, { obstacle }) => world.remove(known(world.bodies.slotOf(obstacle)))),
  // It acts on the clock, which is the simulation's.
  pause: () => undefined,
  setCart(world, set) {
    const [id, fields] = [set.cart, fieldsOfCartChange(set)];
    const before = cartIn(world, id);
    if (differ(before, changedBody(known(before), fields)))
      world.changeAccessory(known(accessoryIn(world, 'cart', id)), (accessory) =>
        accessoryOfCart(changedCart(cartOfAccessory(accessory), fields, world.now)),
      );
    return undefined;
  },
  addCart: unfailing((world, cart) => world.putAccessory(accessoryOfCart(cart))),
  removeCart: unfailing((world, { cart }) => world.removeAccessory(known(accessoryIn(world, 'cart', cart)))),
  addSpring: putSpring,
  removeSpring: unfailing((world, { spring }) => world.removeAccessory(known(accessoryIn(world, 'spring', spring)))),
  setSpring: (world, set) => putSpring(world, springAfter(known(springIn(world, set.spring)), set)),
};

/** Carries out an event's change to the world; or changes nothing, and returns why. */
export function act(world: World, action: Action): string | undefined {
  const actAs = <Kind extends EventKind>(kind: Kind, details?: ActionByKind[Kind]) =>
    details && ACTS[kind](world, details);
  const kind = kindOf(action);
  const subject = subjectOf(action);
  const problem = subject && problemOfSubject(world, subject, membershipChangeOf(kind) === 'adds');
  return problem ?? refusalOf(action, sceneOf(world)) ?? actAs(kind, action[kind]);
}

function problemOfSubject(world: World, subject: Subject, isToBeAdded: boolean): string | undefined {
  const { noun } = subject;
  const exists = sceneOf(world).has(subject);
  if (!isToBeAdded) return exists ? undefined : `there is no ${describeSubject(subject)}`;
  if (exists) return `there is already ${noun === 'obstacle' ? 'an' : 'a'} ${describeSubject(subject)}`;
  const { pendulumCount, obstacleCount, rails, accessories } = world.bodies;
  const counts = {
    pendulum: pendulumCount,
    obstacle: obstacleCount,
    cart: rails.size,
    spring: accessories.size - rails.size,
  };
  const most = LIMITS[`${noun}s`];
  return counts[noun] < most ? undefined : `there are already ${most} ${noun}s, which is the most allowed`;
}

function known<Found>(found: Found | undefined): Found {
  if (found === undefined) throw new Error("an event's subject is gone since it was checked");
  return found;
}

/** An event that changes nothing must not cut the leg, which would show in the last bits. */
function differ(before: unknown, after: unknown): boolean {
  return JSON.stringify(after) !== JSON.stringify(before);
}

function putSpring(world: World, loose: LooseSpring): string | undefined {
  const spring = tied(loose, sceneOf(world), AS_IT_STANDS);
  if (typeof spring === 'string') return spring;
  const problem = problemOfTying(world, spring);
  const accessory = accessoryOfSpring(spring);
  if (problem === undefined && differ(accessoryIn(world, 'spring', spring.id), accessory))
    world.putAccessory(accessory);
  return problem;
}

function change(world: World, id: number, changed: (before: Pendulum) => Pendulum): string | undefined {
  const slot = known(world.bodies.slotOf(id));
  const before = world.pendulumIn(slot);
  const after = changed(before);
  const isRehung = after.parent !== before.parent || after.cart !== before.cart;
  const problem = tooFast(after) ?? (isRehung ? problemOfHanging(world, after) : undefined);
  if (problem === undefined && differ(before, after)) world.changePendulum(slot, changed);
  return problem;
}
