import { fieldsOfCartChange, pendulumAfter, springAfter } from '../model/set-and-unset.js';
import { describeSubject, subjectOf, type Action, type Subject } from '../model/event-kinds.js';
import {
  holdersOfPendulum,
  holdersOfSpring,
  refusalOf,
  reshapes,
  type Scene,
} from '../model/linkage/event-refusals.js';
import type { Cart, Pendulum } from '../model/scenario.js';
import type { LooseSpring } from '../model/spring-fields.js';
import { changedBody } from '../model/part-fields.js';

/** A scene as events will leave it, as far as that is known without running it. The scene itself is left alone. */
export class Forecast implements Scene {
  private readonly pendulums = new Map<number, Pendulum>();
  private readonly carts = new Map<string, Cart>();
  private readonly springs = new Map<string, LooseSpring>();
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

  dependentsOf(holder: Subject): Subject[] {
    const unchanged = this.first.dependentsOf(holder).filter((one) => !this.holders.has(describeSubject(one)));
    return [...unchanged, ...(this.newDependents.get(describeSubject(holder))?.values() ?? [])];
  }

  /** Goes through an event whose subject is there, or has room. Returns why it will fail, if it surely will. */
  act(action: Action, change: 'adds' | 'removes' | undefined): string | undefined {
    const { set, setCart, setSpring, addPendulum, addCart, addSpring } = action;
    const cart = setCart && this.cart(setCart.cart);
    // Where the cart will be is not known, so it is given the benefit of the doubt.
    const position = setCart && (setCart.position ?? setCart.minPosition ?? setCart.maxPosition);
    const problem = refusalOf(setCart && position !== undefined ? { setCart: { ...setCart, position } } : action, this);
    const subject = subjectOf(action);
    if (problem !== undefined || !subject) return problem;

    const before = set && reshapes(action) && this.pendulum(set.pendulum);
    const pendulum = before ? pendulumAfter(before, set) : addPendulum;
    const springBefore = setSpring && this.spring(setSpring.spring);
    const spring = springBefore ? springAfter(springBefore, setSpring) : addSpring;
    if (change) this.existence.set(describeSubject(subject), change === 'adds');
    if (pendulum) this.pendulums.set(pendulum.id, pendulum);
    if (addCart) this.carts.set(addCart.id, addCart);
    if (cart) this.carts.set(cart.id, changedBody(cart, fieldsOfCartChange(setCart)));
    if (spring) this.springs.set(spring.id, spring);
    if (pendulum) this.hang(subject, holdersOfPendulum(pendulum));
    else if (spring) this.hang(subject, holdersOfSpring(spring));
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
