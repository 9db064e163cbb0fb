import {
  fieldsOfCartChange,
  pendulumAfter,
  springAfter,
  type CartChange,
  type PendulumChange,
} from '../model/set-and-unset.js';
import { describeSubject, subjectOf, type Action, type Subject } from '../model/event-kinds.js';
import {
  holdersOfForce,
  holdersOfPendulum,
  holdersOfSpring,
  refusalOf,
  reshapes,
} from '../model/linkage/event-refusals.js';
import { nameOn } from '../model/linkage/body-problems.js';
import { problemOfLengths } from '../model/linkage/length-problems.js';
import { problemOfStartingAngle } from '../model/linkage/limit-problems.js';
import type { Scene } from '../model/linkage/scene.js';
import type { Cart, Force, Pendulum } from '../model/scenario.js';
import type { LooseSpring } from '../model/spring-fields.js';
import { changedBody } from '../model/part-fields.js';

/** Where the cart will be is not known, so it is given the benefit of the doubt. */
function withLikelyPlace(set: CartChange, cart: Cart): CartChange {
  const place = nameOn(cart, 'position');
  const value = set[place] ?? set[nameOn(cart, 'minPosition')] ?? set[nameOn(cart, 'maxPosition')];
  return value === undefined ? set : { ...set, [place]: value };
}

/** Of the angle and the lengths, as far as they do not depend on how the pendulum will have moved. */
function problemOfValuesIn(set: PendulumChange, before: Pendulum): string | undefined {
  const after = pendulumAfter(before, set);
  const isLengthKnown = set.length !== undefined || (before.hoistSpeed ?? before.hoistAcceleration) === undefined;
  const isAngleKnown = set.angle !== undefined && after.parent === undefined;
  return (
    problemOfLengths({ ...after, stretch: set.stretch, length: isLengthKnown ? after.length : Infinity }) ??
    (isAngleKnown ? problemOfStartingAngle(after) : undefined)
  );
}

/** A scene as events will leave it, as far as that is known without running it. The scene itself is left alone. */
export class Forecast implements Scene {
  private readonly pendulums = new Map<number, Pendulum>();
  private readonly carts = new Map<string, Cart>();
  private readonly springs = new Map<string, LooseSpring>();
  private readonly forces = new Map<string, Force>();
  // These three are by the subject's description, and hold only what events have changed.
  private readonly existence = new Map<string, boolean>();
  private readonly holders = new Map<string, string[]>();
  private readonly newDependents = new Map<string, Map<string, Subject>>();

  constructor(private readonly first: Scene) {}

  has(subject: Subject): boolean {
    return this.existence.get(describeSubject(subject)) ?? this.first.has(subject);
  }

  pendulum(id: number): Pendulum | undefined {
    return this.has({ noun: 'pendulum', id }) ? (this.pendulums.get(id) ?? this.first.pendulum(id)) : undefined;
  }

  cart(id: string): Cart | undefined {
    return this.has({ noun: 'cart', id }) ? (this.carts.get(id) ?? this.first.cart(id)) : undefined;
  }

  spring(id: string): LooseSpring | undefined {
    return this.has({ noun: 'spring', id }) ? (this.springs.get(id) ?? this.first.spring(id)) : undefined;
  }

  force(id: string): Force | undefined {
    return this.has({ noun: 'force', id }) ? (this.forces.get(id) ?? this.first.force(id)) : undefined;
  }

  parameterNames(): string[] {
    return this.first.parameterNames();
  }

  dependentsOf(holder: Subject): Subject[] {
    const unchanged = this.first.dependentsOf(holder).filter((one) => !this.holders.has(describeSubject(one)));
    return [...unchanged, ...(this.newDependents.get(describeSubject(holder))?.values() ?? [])];
  }

  /** Goes through an event whose subject is there, or has room. Returns why it will fail, if it surely will. */
  act(action: Action, change: 'adds' | 'removes' | undefined): string | undefined {
    const { set, setCart, setSpring, addPendulum, addCart, addSpring, addForce } = action;
    const cart = setCart && this.cart(setCart.cart);
    const before = set && (reshapes(action) || set.angle !== undefined) && this.pendulum(set.pendulum);
    const problem =
      refusalOf(cart ? { setCart: withLikelyPlace(setCart, cart) } : action, this) ??
      (before ? problemOfValuesIn(set, before) : undefined);
    const subject = subjectOf(action);
    if (problem !== undefined || !subject) return problem;

    const pendulum = before ? pendulumAfter(before, set) : addPendulum;
    const springBefore = setSpring && this.spring(setSpring.spring);
    const spring = springBefore ? springAfter(springBefore, setSpring) : addSpring;
    if (change) this.existence.set(describeSubject(subject), change === 'adds');
    if (pendulum) this.pendulums.set(pendulum.id, pendulum);
    if (addCart) this.carts.set(addCart.id, addCart);
    if (cart) this.carts.set(cart.id, changedBody(cart, fieldsOfCartChange(setCart)));
    if (spring) this.springs.set(spring.id, spring);
    if (addForce) this.forces.set(addForce.id, addForce);
    if (pendulum) this.hang(subject, holdersOfPendulum(pendulum));
    else if (spring) this.hang(subject, holdersOfSpring(spring));
    else if (addForce) this.hang(subject, holdersOfForce(addForce));
    else if (change) this.hang(subject, []);
    return undefined;
  }

  private hang(dependent: Subject, holders: readonly Subject[]): void {
    const name = describeSubject(dependent);
    const names = holders.map(describeSubject);
    for (const former of this.holders.get(name) ?? []) this.newDependents.get(former)?.delete(name);
    this.holders.set(name, names);
    for (const holder of names)
      this.newDependents.set(
        holder,
        (this.newDependents.get(holder) ?? new Map<string, Subject>()).set(name, dependent),
      );
  }
}
