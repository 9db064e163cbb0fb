// Checks how a scenario's pendulums, carts and springs are joined.
import { Motion } from '../dynamics/motion.js';
import { problemOfMount, tied, type Direction, type Lookup } from '../model/linkage/joins.js';
import { located } from '../model/linkage/own-problems.js';
import { problemOfSizes } from '../model/linkage/sizes.js';
import type { Cart, Pendulum, Spring } from '../model/scenario.js';
import type { LooseSpring } from '../model/spring-fields.js';

export interface Linkage {
  pendulums: readonly Pendulum[];
  carts: readonly Cart[];
  springs: readonly LooseSpring[];
}

export const AS_IT_STANDS: Direction = ({ angle }) => {
  const { sin, cos } = new Motion().set(angle, 0);
  return { x: sin, y: -cos };
};

/** It indexes a list only once that is asked for. */
export function lookupOf({ pendulums, carts }: Omit<Linkage, 'springs'>): Lookup {
  let pendulumsById: Map<number, Pendulum> | undefined;
  let cartsById: Map<string, Cart> | undefined;
  return {
    pendulum: (id) => (pendulumsById ??= new Map(pendulums.map((pendulum) => [pendulum.id, pendulum]))).get(id),
    cart: (id) => (cartsById ??= new Map(carts.map((cart) => [cart.id, cart]))).get(id),
  };
}

/** The springs with their rest lengths, and what is wrong. Each item must have no problem of its own. */
export function linked(linkage: Linkage): { springs: Spring[]; errors: string[] } {
  const scene = lookupOf(linkage);
  const errors: string[] = [];
  const sizeProblem = problemOfSizes(linkage.pendulums, linkage.springs);
  if (sizeProblem) errors.push(sizeProblem);
  linkage.pendulums.forEach((pendulum, index) => {
    const problem = problemOfMount(pendulum, scene);
    if (problem) errors.push(located(`pendulums[${index}]`, problem));
  });
  if (errors.length > 0) return { springs: [], errors };
  const springs = linkage.springs.flatMap((loose, index) => {
    const spring = tied(loose, scene, AS_IT_STANDS);
    if (typeof spring !== 'string') return spring;
    errors.push(located(`springs[${index}]`, spring));
    return [];
  });
  return { springs, errors };
}
