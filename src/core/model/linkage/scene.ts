// What checks ask of a scene, be it a scenario, a run as it is now, or a forecast.
import type { Cart } from '../cart-fields.js';
import type { BodyId } from '../control-loop-types.js';
import type { Subject } from '../event-kinds.js';
import type { Force } from '../force.js';
import type { Pendulum } from '../pendulum-fields.js';
import type { LooseSpring } from '../spring-fields.js';
import type { Lookup } from './join-problems.js';

export interface Scene extends Lookup {
  has(subject: Subject): boolean;
  spring(id: string): LooseSpring | undefined;
  force(id: string): Force | undefined;
  parameterNames(): string[];
  /** The pendulums that hang from it, the springs that are tied to it, and the forces that name it. */
  dependentsOf(holder: Subject): Subject[];
}

export type Body = Pendulum | Cart;

export const isPendulum = (body: Body): body is Pendulum => typeof body.id === 'number';

export const subjectOfBody = (id: BodyId): Subject =>
  typeof id === 'number' ? { noun: 'pendulum', id } : { noun: 'cart', id };

export const bodyIn = (scene: Lookup, id: BodyId): Body | undefined =>
  typeof id === 'number' ? scene.pendulum(id) : scene.cart(id);

/** With that body's fields in place of those that it has. Its dependents are as they were. */
export function sceneWith(scene: Scene, body: Body): Scene {
  return {
    pendulum: (id) => (isPendulum(body) && id === body.id ? body : scene.pendulum(id)),
    cart: (id) => (!isPendulum(body) && id === body.id ? body : scene.cart(id)),
    has: (subject) => scene.has(subject),
    spring: (id) => scene.spring(id),
    force: (id) => scene.force(id),
    parameterNames: () => scene.parameterNames(),
    dependentsOf: (holder) => scene.dependentsOf(holder),
  };
}

export function childrenOf(id: number, scene: Scene): Pendulum[] {
  return scene
    .dependentsOf(subjectOfBody(id))
    .flatMap((each) => (each.noun === 'pendulum' ? (scene.pendulum(each.id) ?? []) : []));
}
