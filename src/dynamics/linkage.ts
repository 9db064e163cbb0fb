// Checks how a scenario's pendulums, carts and springs are joined.
import { describeSubject, type Subject } from '../model/event-kinds.js';
import { problemOfMount, tied, type Direction, type Lookup } from '../model/linkage/joins.js';
import { located } from '../model/linkage/own-problems.js';
import { holdersOfPendulum, holdersOfSpring, type Scene } from '../model/linkage/refusals.js';
import { problemOfSizes } from '../model/linkage/sizes.js';
import type { Cart, Obstacle, Pendulum, Spring } from '../model/scenario.js';
import type { LooseSpring } from '../model/spring-fields.js';
import { Motion } from './motion.js';

export interface Linkage {
  pendulums: readonly Pendulum[];
  carts: readonly Cart[];
  springs: readonly LooseSpring[];
}

/** A pendulum's direction at its angle, with the same bits on every machine. */
export const AS_IT_STANDS: Direction = ({ angle }) => {
  const { sin, cos } = new Motion().set(angle, 0);
  return { x: sin, y: -cos };
};

/** It indexes a list only once that is asked for. */
function lookupOf({ pendulums, carts }: Omit<Linkage, 'springs'>): Lookup {
  let pendulumsById: Map<number, Pendulum> | undefined;
  let cartsById: Map<string, Cart> | undefined;
  return {
    pendulum: (id) => (pendulumsById ??= new Map(pendulums.map((pendulum) => [pendulum.id, pendulum]))).get(id),
    cart: (id) => (cartsById ??= new Map(carts.map((cart) => [cart.id, cart]))).get(id),
  };
}

export function sceneOfScenario(scenario: Linkage & { obstacles: readonly Obstacle[] }): Scene {
  const { pendulums, carts, springs, obstacles } = scenario;
  const lists = { pendulum: pendulums, cart: carts, spring: springs, obstacle: obstacles };
  const ids: Partial<Record<Subject['noun'], Set<Subject['id']>>> = {};
  let dependents: Map<string, Subject[]> | undefined;
  return {
    ...lookupOf(scenario),
    has: ({ noun, id }) => (ids[noun] ??= new Set(lists[noun].map((item) => item.id))).has(id),
    dependentsOf: (holder) => (dependents ??= dependentsByHolder(scenario)).get(describeSubject(holder)) ?? [],
  };
}

function dependentsByHolder({ pendulums, springs }: Linkage): Map<string, Subject[]> {
  const byHolder = new Map<string, Subject[]>();
  const note = (dependent: Subject, holders: Subject[]): void => {
    for (const holder of holders.map(describeSubject)) {
      const dependents = byHolder.get(holder) ?? [];
      dependents.push(dependent);
      byHolder.set(holder, dependents);
    }
  };
  for (const pendulum of pendulums) note({ noun: 'pendulum', id: pendulum.id }, holdersOfPendulum(pendulum));
  for (const spring of springs) note({ noun: 'spring', id: spring.id }, holdersOfSpring(spring));
  return byHolder;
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
