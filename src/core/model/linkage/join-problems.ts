// What can be wrong with how a pendulum or a spring is joined to the rest of a scene.
import { isArm, type Cart } from '../cart-fields.js';
import { LIMITS } from '../../basics/limits.js';
import type { Pendulum } from '../pendulum-fields.js';
import { pendulumsOfSpring, type LooseSpring, type Spring } from '../spring-fields.js';
import { minus, norm, type Vector } from '../../basics/physics/vector.js';
import { LEAST_SPRING_CM } from './body-problems.js';

/** A scenario, or a world as it is now. */
export interface Lookup {
  pendulum(id: number): Pendulum | undefined;
  cart(id: string): Cart | undefined;
}

/** The pendulum and then its ancestors, as far as they exist; at most one more than a chain may have. */
export function chainOf(pendulum: Pendulum, scene: Lookup): Pendulum[] {
  const chain = [pendulum];
  for (let { parent } = pendulum; parent !== undefined && chain.length <= LIMITS.chainLinks;) {
    const link = parent === pendulum.id ? pendulum : scene.pendulum(parent);
    if (!link) break;
    chain.push(link);
    ({ parent } = link);
  }
  return chain;
}

/** The scene need not have the pendulum yet. */
export function problemOfMount(pendulum: Pendulum, scene: Lookup): string | undefined {
  const { parent, cart } = pendulum;
  if (cart !== undefined && !scene.cart(cart))
    return `cart is ${JSON.stringify(cart)}, but there is no cart ${JSON.stringify(cart)}`;
  if (parent === undefined) return undefined;
  const ids = chainOf(pendulum, scene).map(({ id }) => id);
  if (ids.length === 1) return `parent is ${parent}, but there is no pendulum ${parent}`;
  if (pendulum.motor && scene.pendulum(parent)?.string)
    return `parent is ${parent}, a string, which cannot take the torque of its motor; hang it from a rod`;
  if (ids.length <= LIMITS.chainLinks) return undefined;
  const repeatIndex = ids.findIndex((id, index) => ids.indexOf(id) < index);
  return repeatIndex < 0
    ? `parent is ${parent}, which makes a chain of more than ${LIMITS.chainLinks} links, the most allowed, or a cycle as long`
    : `parent is ${parent}, which makes a cycle of parents: ${ids.slice(0, repeatIndex + 1).join(' → ')}`;
}

/** The unit vector from a pendulum's pivot to its bob. */
export type Direction = (pendulum: Pendulum) => Vector;
const HANGING: Direction = () => ({ x: 0, y: -1 });

/** Unshaken, with each cart at its position. Its pendulums must exist. */
function springLengthOf(spring: LooseSpring, scene: Lookup, directionOf: Direction): number {
  const tiedAt = (pendulum: Pendulum): Vector => {
    const chain = chainOf(pendulum, scene).reverse();
    const [{ pivotX, pivotY, cart }] = chain;
    const point = { x: pivotX + (cart === undefined ? 0 : (scene.cart(cart)?.position ?? 0)), y: pivotY };
    for (const link of chain) {
      const length = directionOf === HANGING || !link.stretch ? link.length : link.length + link.stretch;
      const reach = link === pendulum ? length - spring.offset : length;
      const { x, y } = directionOf(link);
      point.x += reach * x;
      point.y += reach * y;
    }
    return point;
  };
  const ends = pendulumsOfSpring(spring).flatMap((id) => scene.pendulum(id) ?? []);
  const [from, to] = [...ends.map(tiedAt), ...(spring.anchor ? [spring.anchor] : [])];
  return norm(minus(to, from));
}

/** The id of the arm that carries it, directly or not, if one does. */
function armOf(id: number, scene: Lookup): string | undefined {
  const pendulum = scene.pendulum(id);
  const cart = pendulum && chainOf(pendulum, scene).at(-1)?.cart;
  return cart !== undefined && isArm(scene.cart(cart) ?? {}) ? cart : undefined;
}

/** An arm's pendulums swing in a plane of their own. */
function problemOfPlanes({ pendulum, otherPendulum }: LooseSpring, scene: Lookup): string | undefined {
  if (otherPendulum === undefined) return undefined;
  const [arm, otherArm] = [armOf(pendulum, scene), armOf(otherPendulum, scene)];
  if (arm === otherArm) return undefined;
  const [on, off] = arm === undefined ? [otherPendulum, pendulum] : [pendulum, otherPendulum];
  return `it ties pendulum ${on}, which turns with arm ${JSON.stringify(arm ?? otherArm)}, to pendulum ${off}, which does not; tie it to another on that arm, or to an anchor, which turns with it`;
}

export function problemOfEnds(spring: LooseSpring, scene: Lookup): string | undefined {
  const missing = pendulumsOfSpring(spring).find((id) => !scene.pendulum(id));
  if (missing === undefined) return problemOfPlanes(spring, scene);
  return `${missing === spring.pendulum ? 'pendulum' : 'otherPendulum'} is ${missing}, but there is no pendulum ${missing}`;
}

/** The spring with its rest length, or why it cannot be tied. It must have no problem of its own. */
export function tied(spring: LooseSpring, scene: Lookup, directionOf: Direction): Spring | string {
  const problem = problemOfEnds(spring, scene);
  if (problem) return problem;
  const { restLength = springLengthOf(spring, scene, HANGING) } = spring;
  if (restLength < LEAST_SPRING_CM)
    return 'its ends meet when everything hangs straight down, which makes a spring of no length; move an end, or give a restLength';
  if (springLengthOf(spring, scene, directionOf) < LEAST_SPRING_CM)
    return 'its ends are at one point, and a spring of no length has no direction; move an end';
  return { ...spring, restLength };
}
