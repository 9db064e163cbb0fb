// Why an event cannot act on a scene that has its subject, or has room for it. A run asks, and so does a forecast.
import { present } from '../../basics/without-undefined.js';
import { ARM_NAMES, isArm, type Cart } from '../cart-fields.js';
import { bodiesNamedBy, type Force } from '../force.js';
import { fieldsOfCartChange, pendulumAfter, springAfter, type CartChange } from '../set-and-unset.js';
import { describeSubject, subjectOf, type Action, type Subject } from '../event-kinds.js';
import type { Pendulum } from '../pendulum-fields.js';
import { pendulumsOfSpring, type LooseSpring } from '../spring-fields.js';
import { problemOfEnds, problemOfMount } from './join-problems.js';
import { problemOfForcesAfter, problemOfNewForce } from './force-problems.js';
import { sceneWith, subjectOfBody, type Scene } from './scene.js';
import { misfitOf, nameOn, problemOfCart, problemOfPendulum, problemOfSpring } from './body-problems.js';
import { changedBody, hasPartFields } from '../part-fields.js';

export function holdersOfPendulum({ parent, cart }: Pick<Pendulum, 'parent' | 'cart'>): Subject[] {
  if (parent !== undefined) return [{ noun: 'pendulum', id: parent }];
  return cart === undefined ? [] : [{ noun: 'cart', id: cart }];
}

export function holdersOfSpring(spring: LooseSpring): Subject[] {
  return pendulumsOfSpring(spring).map((id) => ({ noun: 'pendulum', id }));
}

export const holdersOfForce = (force: Force): Subject[] => bodiesNamedBy(force).map(subjectOfBody);

export function problemOfRemoval(subject: Subject, scene: Scene): string | undefined {
  const dependent = scene.dependentsOf(subject).at(0);
  if (!dependent) return undefined;
  const bond = dependent.noun === 'spring' ? 'is tied to' : dependent.noun === 'force' ? 'names' : 'hangs from';
  return `${describeSubject(subject)} cannot be removed while ${describeSubject(dependent)} ${bond} it; remove that first`;
}

export function problemOfCartChange(before: Cart, fields: Partial<Cart>, scene: Scene): string | undefined {
  if (fields.armLength !== undefined && !isArm(before))
    return `armLength is ${fields.armLength}, but a cart on a rail cannot become an arm; remove it, and add an arm`;
  const [place, lower, upper] = [
    nameOn(before, 'position'),
    nameOn(before, 'minPosition'),
    nameOn(before, 'maxPosition'),
  ];
  // One that presses on a stop may be a hair beyond it.
  const within = Math.min(Math.max(before[place] ?? 0, before[lower] ?? -Infinity), before[upper] ?? Infinity);
  const after = changedBody(before, { [place]: within, ...fields });
  return problemOfCart(after) ?? problemOfForcesAfter(before, after, scene);
}

/** Even a 0, or an `unset`: `velocity: 0` would leave an arm turning. */
function problemOfNamesIn({ unset = [], ...fields }: CartChange, cart: Cart): string | undefined {
  const ofOthers = isArm(cart) ? Object.keys(ARM_NAMES) : Object.values(ARM_NAMES);
  const odd = [...Object.keys(present(fields)), ...unset].find((name) => ofOthers.includes(name)) as
    keyof Cart | undefined;
  return odd && `${odd} is named, but ${String(misfitOf(odd, cart))}`;
}

/** Whether a change to a pendulum leaves a motor below it, a spring or a force wrong. Its mount must be right. */
export function problemOfDependents(before: Pendulum, after: Pendulum, scene: Scene): string | undefined {
  const changed = sceneWith(scene, after);
  const isAlike = before.parent === after.parent && before.cart === after.cart && before.string === after.string;
  const rehung = isAlike ? [] : [after.id];
  for (const id of rehung) {
    for (const dependent of scene.dependentsOf(subjectOfBody(id))) {
      if (dependent.noun === 'pendulum') rehung.push(dependent.id);
      const spring = dependent.noun === 'spring' && scene.spring(dependent.id);
      const child = dependent.noun === 'pendulum' && scene.pendulum(dependent.id);
      const problem = child ? child.motor && problemOfMount(child, changed) : spring && problemOfEnds(spring, changed);
      if (problem) return `${describeSubject(dependent)} would be left wrong: ${problem}`;
    }
  }
  return problemOfForcesAfter(before, after, scene);
}

/** Of all that it checks, only a cart's position changes with time. */
export function refusalOf(action: Action, scene: Scene): string | undefined {
  const { set, setCart, setSpring, addPendulum, addSpring, addForce, removePendulum, removeCart } = action;
  if (addPendulum) return problemOfMount(addPendulum, scene);
  if (addSpring) return problemOfEnds(addSpring, scene);
  if (addForce) return problemOfNewForce(addForce, scene);
  const removed = (removePendulum ?? removeCart) && subjectOf(action);
  if (removed) return problemOfRemoval(removed, scene);
  const cart = setCart && scene.cart(setCart.cart);
  if (cart) return problemOfNamesIn(setCart, cart) ?? problemOfCartChange(cart, fieldsOfCartChange(setCart), scene);
  const spring = setSpring && scene.spring(setSpring.spring);
  if (spring) {
    const changed = springAfter(spring, setSpring);
    return problemOfSpring(changed) ?? problemOfEnds(changed, scene);
  }
  const before = set && reshapes(action) && scene.pendulum(set.pendulum);
  if (!before) return undefined;
  const after = pendulumAfter(before, set);
  return problemOfPendulum(after) ?? problemOfMount(after, scene) ?? problemOfDependents(before, after, scene);
}

/** Whether it sets a field on which a refusal, of it or of a later event, can depend. */
export function reshapes({ set, setCart }: Action): boolean {
  if ((set ?? setCart)?.unset || hasPartFields(set ?? setCart ?? {})) return true;
  if (setCart) return (setCart.mass ?? setCart.inertia ?? setCart.minPosition ?? setCart.maxPosition) !== undefined;
  if (!set) return false;
  return (
    (set.parent ?? set.cart ?? set.mass ?? set.rodMass ?? set.inertia ?? set.massOffset ?? set.length) !== undefined
  );
}
