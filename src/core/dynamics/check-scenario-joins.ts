// Checks how a scenario's pendulums, carts, springs and forces are joined.
import { describeSubject, type Subject } from '../model/event-kinds.js';
import { LIMITS } from '../basics/limits.js';
import {
  chainOf,
  problemOfEnds,
  problemOfMount,
  tied,
  type Direction,
  type Lookup,
} from '../model/linkage/join-problems.js';
import { located } from '../model/linkage/body-problems.js';
import { holdersOfForce, holdersOfPendulum, holdersOfSpring } from '../model/linkage/event-refusals.js';
import { problemOfForce } from '../model/linkage/force-problems.js';
import { problemOfStartingAngle } from '../model/linkage/limit-problems.js';
import type { Scene } from '../model/linkage/scene.js';
import type { Force, Parameters } from '../model/force.js';
import { problemOfSizes } from '../model/linkage/size-limits.js';
import type { Cart, Obstacle, Peg, Pendulum, Spring } from '../model/scenario.js';
import { type LooseSpring, pendulumsOfSpring } from '../model/spring-fields.js';
import { Motion } from '../basics/physics/body-motion.js';

export interface Linkage {
  pendulums: readonly Pendulum[];
  carts: readonly Cart[];
  springs: readonly LooseSpring[];
  forces?: readonly Force[];
  parameters?: Parameters;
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

export function sceneOfScenario(scenario: Linkage & { obstacles?: readonly Obstacle[]; pegs?: readonly Peg[] }): Scene {
  const { pendulums, carts, springs, obstacles = [], pegs = [], forces = [] } = scenario;
  const names = Object.keys(scenario.parameters ?? {});
  const lists = {
    pendulum: pendulums,
    cart: carts,
    spring: springs,
    obstacle: obstacles,
    peg: pegs,
    force: forces,
    parameter: names.map((id) => ({ id })),
  };
  const ids: Partial<Record<Subject['noun'], Set<Subject['id']>>> = {};
  let dependents: Map<string, Subject[]> | undefined;
  let springsById: Map<string, LooseSpring> | undefined;
  let forcesById: Map<string, Force> | undefined;
  return {
    ...lookupOf(scenario),
    force: (id) => (forcesById ??= new Map(forces.map((force) => [force.id, force]))).get(id),
    parameterNames: () => names,
    spring: (id) => (springsById ??= new Map(springs.map((spring) => [spring.id, spring]))).get(id),
    has: ({ noun, id }) => (ids[noun] ??= new Set(lists[noun].map((item) => item.id))).has(id),
    dependentsOf: (holder) => (dependents ??= dependentsByHolder(scenario)).get(describeSubject(holder)) ?? [],
  };
}

function dependentsByHolder({ pendulums, springs, forces = [] }: Linkage): Map<string, Subject[]> {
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
  for (const force of forces) note({ noun: 'force', id: force.id }, holdersOfForce(force));
  return byHolder;
}

/**
 * The springs with their rest lengths, and what is wrong with the joins, each fault once. `faulty` are the items that
 * have been blamed already.
 */
export function linked(
  linkage: Linkage,
  faulty: ReadonlySet<object> = new Set(),
): { springs: Spring[]; errors: string[] } {
  const { pendulums, forces = [] } = linkage;
  // Of two pendulums with one id, the first counts.
  const scene = sceneOfScenario(faulty.size === 0 ? linkage : { ...linkage, pendulums: pendulums.toReversed() });
  const errors: string[] = [];
  const sizeProblem = problemOfSizes(
    pendulums,
    linkage.springs,
    forces.filter((force) => !faulty.has(force)),
  );
  if (sizeProblem) errors.push(sizeProblem);
  const adrift = new Set<number>();
  const walked = new Set<number>();
  pendulums.forEach((pendulum, index) => {
    const isInDoubt = faulty.has(pendulum) && (scene.pendulum(pendulum.id) !== pendulum || hasTwoMounts(pendulum));
    const problem = isInDoubt ? undefined : problemOfMount(pendulum, scene);
    if (!problem) return;
    adrift.add(pendulum.id);
    if (isFirstToBlame(pendulum, scene, walked)) errors.push(located(`pendulums[${index}]`, problem));
  });
  const isPlaced = (id: number): boolean => {
    const pendulum = scene.pendulum(id);
    return pendulum !== undefined && !chainOf(pendulum, scene).some((link) => adrift.has(link.id));
  };
  const springs = linkage.springs.flatMap((loose, index) => {
    const canBeMeasured = !faulty.has(loose) && (adrift.size === 0 || pendulumsOfSpring(loose).every(isPlaced));
    const spring = canBeMeasured ? tied(loose, scene, AS_IT_STANDS) : problemOfEnds(loose, scene);
    if (typeof spring === 'object') return spring;
    if (spring) errors.push(located(`springs[${index}]`, spring));
    return [];
  });
  pendulums.forEach((pendulum, index) => {
    const isJudged = pendulum.parent !== undefined && !faulty.has(pendulum) && !adrift.has(pendulum.id);
    const problem = isJudged && problemOfStartingAngle(pendulum, scene);
    if (problem) errors.push(located(`pendulums[${index}]`, problem));
  });
  forces.forEach((force, index) => {
    const problem = !faulty.has(force) && problemOfForce(force, scene);
    if (problem) errors.push(located(`forces[${index}]`, problem));
  });
  return { springs, errors };
}

const hasTwoMounts = ({ parent, cart }: Pendulum): boolean => parent !== undefined && cart !== undefined;

/** A cycle is blamed on the first pendulum that leads to it, and a chain that is too long on its first link too many. */
function isFirstToBlame(pendulum: Pendulum, scene: Lookup, passed: Set<number>): boolean {
  const chain = chainOf(pendulum, scene);
  const { parent: next } = chain[chain.length - 1];
  if (chain.length <= LIMITS.chainLinks || next === undefined || !scene.pendulum(next)) return true;
  const path: number[] = [];
  let link: Pendulum | undefined = pendulum;
  for (; link && !passed.has(link.id); link = link.parent === undefined ? undefined : scene.pendulum(link.parent)) {
    passed.add(link.id);
    path.push(link.id);
  }
  return link !== undefined && path.includes(link.id);
}
