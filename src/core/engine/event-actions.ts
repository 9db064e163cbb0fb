import { cartOfAccessory, accessoryOfCart, accessoryOfSpring } from '../dynamics/bodies/cart-and-spring-records.js';
import { AS_IT_STANDS } from '../dynamics/check-scenario-joins.js';
import { tooFast } from '../dynamics/lone/refuse-too-fast.js';
import { fieldsOfCartChange, pendulumAfter, pendulumPushed, springAfter } from '../model/set-and-unset.js';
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
import { problemOfNewLengths } from '../model/linkage/length-problems.js';
import { problemOfLimitsAfter } from '../model/linkage/limit-problems.js';
import { problemOfSharedPlace } from '../model/linkage/peg-problems.js';
import type { Pendulum } from '../model/scenario.js';
import type { LooseSpring } from '../model/spring-fields.js';
import { problemOfForcing, problemOfHanging, problemOfTying } from './events/join-checks.js';
import { changedCart } from './keep-wave-phase.js';
import { cartIn, accessoryIn, sceneOf, springIn } from './find-in-world.js';
import type { World } from './world.js';
import { changedBody } from '../model/part-fields.js';
import { putForce, removeForce, setParameters, setPegs } from './edit-forces-and-pegs.js';

type Act<Details> = (world: World, details: Details) => string | undefined;

function unfailing<Details>(change: (world: World, details: Details) => void): Act<Details> {
  return (world, details) => {
    change(world, details);
    return undefined;
  };
}

/** Each changes the world; or changes nothing, and returns why. `act` has made the checks that they share. */
const ACTS: { [Kind in EventKind]: Act<ActionByKind[Kind]> } = {
  push: (world, push) => change(world, push.pendulum, (before) => pendulumPushed(before, push)),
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
  setParameter: unfailing((world, { parameter, value }) => {
    if (world.parameters[parameter] !== value) setParameters(world, { ...world.parameters, [parameter]: value });
  }),
  addPeg: (world, peg) => problemOfSharedPlace(peg, world.bodies.pegs) ?? setPegs(world, [...world.bodies.pegs, peg]),
  removePeg: (world, { peg }) =>
    setPegs(
      world,
      world.bodies.pegs.filter(({ id }) => id !== peg),
    ),
  addForce(world, force) {
    const problem = problemOfForcing(world, force);
    if (problem === undefined) putForce(world, force);
    return problem;
  },
  removeForce: unfailing((world, { force }) => removeForce(world, force)),
};

/** Carries out an event's change to the world; or changes nothing, and returns why. */
export function act(world: World, action: Action, { checksLimits = true } = {}): string | undefined {
  const actAs = <Kind extends EventKind>(kind: Kind, details?: ActionByKind[Kind]) =>
    details && ACTS[kind](world, details);
  const kind = kindOf(action);
  const subject = subjectOf(action);
  const problem = subject && problemOfSubject(world, subject, membershipChangeOf(kind) === 'adds');
  const scene = sceneOf(world);
  return (
    problem ??
    refusalOf(action, scene) ??
    (checksLimits ? problemOfLimitsAfter(action, scene) : undefined) ??
    actAs(kind, action[kind])
  );
}

function problemOfSubject(world: World, subject: Subject, isToBeAdded: boolean): string | undefined {
  const { noun } = subject;
  const exists = sceneOf(world).has(subject);
  if (!isToBeAdded) return exists ? undefined : `there is no ${describeSubject(subject)}`;
  if (exists) return `there is already ${noun === 'obstacle' ? 'an' : 'a'} ${describeSubject(subject)}`;
  const most = LIMITS[`${noun}s`];
  return hasFewer(world, noun, most) ? undefined : `there are already ${most} ${noun}s, which is the most allowed`;
}

function hasFewer({ bodies }: World, noun: Subject['noun'], most: number): boolean {
  const { pendulumCount, obstacleCount, rails, accessories } = bodies;
  if (noun === 'pendulum') return pendulumCount < most;
  if (noun === 'obstacle') return obstacleCount < most;
  if (noun === 'cart') return rails.size < most;
  if (noun === 'peg') return bodies.pegs.length < most;
  return (
    accessories.size - rails.size < most || [...accessories.values()].filter(({ kind }) => kind === noun).length < most
  );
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
  const problem =
    problemOfNewLengths(before, after) ?? tooFast(after) ?? (isRehung ? problemOfHanging(world, after) : undefined);
  if (problem === undefined && differ(before, after)) world.changePendulum(slot, changed);
  return problem;
}
