// Why an event cannot act on a scene that has its subject, or has room for it. A run asks, and so does a forecast.
import type { Cart } from '../cart-fields.js';
import { fieldsOfCartChange, pendulumAfter, springAfter } from '../set-and-unset.js';
import { describeSubject, subjectOf, type Action, type Subject } from '../event-kinds.js';
import type { Pendulum } from '../pendulum-fields.js';
import { pendulumsOfSpring, type LooseSpring } from '../spring-fields.js';
import { problemOfEnds, problemOfMount, type Lookup } from './join-problems.js';
import { problemOfCart, problemOfPendulum, problemOfSpring } from './body-problems.js';
import { changedBody, hasPartFields } from '../part-fields.js';

export interface Scene extends Lookup {
  has(subject: Subject): boolean;
  spring(id: string): LooseSpring | undefined;
  /** The pendulums that hang from it, and the springs that are tied to it. */
  dependentsOf(holder: Subject): Subject[];
}

export function holdersOfPendulum({ parent, cart }: Pick<Pendulum, 'parent' | 'cart'>): Subject[] {
  if (parent !== undefined) return [{ noun: 'pendulum', id: parent }];
  return cart === undefined ? [] : [{ noun: 'cart', id: cart }];
}

export function holdersOfSpring(spring: LooseSpring): Subject[] {
  return pendulumsOfSpring(spring).map((id) => ({ noun: 'pendulum', id }));
}

export function problemOfRemoval(subject: Subject, scene: Scene): string | undefined {
  const dependent = scene.dependentsOf(subject).at(0);
  if (!dependent) return undefined;
  const bond = dependent.noun === 'spring' ? 'is tied to' : 'hangs from';
  return `${describeSubject(subject)} cannot be removed while ${describeSubject(dependent)} ${bond} it; remove that first`;
}

function problemOfCartChange(before: Cart, fields: Partial<Cart>): string | undefined {
  const { position, minPosition = -Infinity, maxPosition = Infinity } = before;
  // One that presses on a stop may be a hair beyond it.
  return problemOfCart(
    changedBody(before, { position: Math.min(Math.max(position, minPosition), maxPosition), ...fields }),
  );
}

/** Of all that it checks, only a cart's position changes with time. */
export function refusalOf(action: Action, scene: Scene): string | undefined {
  const { set, setCart, setSpring, addPendulum, addSpring, removePendulum, removeCart } = action;
  if (addPendulum) return problemOfMount(addPendulum, scene);
  if (addSpring) return problemOfEnds(addSpring, scene);
  const removed = (removePendulum ?? removeCart) && subjectOf(action);
  if (removed) return problemOfRemoval(removed, scene);
  const cart = setCart && scene.cart(setCart.cart);
  if (cart) return problemOfCartChange(cart, fieldsOfCartChange(setCart));
  const spring = setSpring && scene.spring(setSpring.spring);
  if (spring) {
    const changed = springAfter(spring, setSpring);
    return problemOfSpring(changed) ?? problemOfEnds(changed, scene);
  }
  const before = set && reshapes(action) && scene.pendulum(set.pendulum);
  if (!before) return undefined;
  const after = pendulumAfter(before, set);
  return problemOfPendulum(after) ?? problemOfMount(after, scene);
}

/** Whether it sets a field on which a refusal, of it or of a later event, can depend. */
export function reshapes({ set, setCart }: Action): boolean {
  if ((set ?? setCart)?.unset || hasPartFields(set ?? setCart ?? {})) return true;
  if (setCart) return (setCart.mass ?? setCart.minPosition ?? setCart.maxPosition) !== undefined;
  if (!set) return false;
  return (
    (set.parent ?? set.cart ?? set.mass ?? set.rodMass ?? set.inertia ?? set.massOffset ?? set.length) !== undefined
  );
}
