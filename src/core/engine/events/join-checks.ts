// Checks a new join against the whole of the mechanisms that it would make one, before anything is changed.
import { springOfAccessory } from '../../dynamics/bodies/cart-and-spring-records.js';
import { problemOfMount, type Lookup } from '../../model/linkage/join-problems.js';
import { holdersOfForce, holdersOfPendulum, holdersOfSpring } from '../../model/linkage/event-refusals.js';
import { problemOfSizes } from '../../model/linkage/size-limits.js';
import type { Subject } from '../../model/event-kinds.js';
import type { Force, Pendulum, Spring } from '../../model/scenario.js';
import { forcesAmong, sceneOf, slotOfSubject } from '../find-in-world.js';
import type { World } from '../world.js';

/** The pendulum may be new, or take the place of one. */
export function problemOfHanging(world: World, pendulum: Pendulum): string | undefined {
  const { id } = pendulum;
  const holders = holdersOfPendulum(pendulum);
  if (holders.length === 0) return undefined;
  const { pendulums, springs, forces } = joinedWith(world, [...holders, { noun: 'pendulum', id }]);
  const byId = new Map([...pendulums, pendulum].map((member) => [member.id, member]));
  const present = sceneOf(world);
  const scene: Lookup = { pendulum: (wanted) => byId.get(wanted), cart: (wanted) => present.cart(wanted) };
  const problem = problemOfMount(pendulum, scene) ?? problemOfSizes([...byId.values()], springs, forces);
  if (problem) return problem;
  for (const member of byId.values()) {
    const below = member.parent === undefined ? undefined : problemOfMount(member, scene);
    if (below) return `pendulum ${member.id}'s ${below}`;
  }
  return undefined;
}

/** The spring may be new, or take the place of one. */
export function problemOfTying(world: World, spring: Spring): string | undefined {
  const { pendulums, springs, forces } = joinedWith(world, holdersOfSpring(spring));
  return problemOfSizes(pendulums, [...springs.filter(({ id }) => id !== spring.id), spring], forces);
}

export function problemOfForcing(world: World, force: Force): string | undefined {
  const { pendulums, springs, forces } = joinedWith(world, holdersOfForce(force));
  return problemOfSizes(pendulums, springs, [...forces, force]);
}

function joinedWith({ bodies }: World, members: readonly Subject[]) {
  const slots = members.flatMap((member) => slotOfSubject(bodies, member) ?? []);
  const leads = [...new Set(slots.map((slot) => bodies.leadOf(slot)))];
  const accessories = leads.flatMap((lead) => bodies.assemblyOf(lead)?.accessories ?? []);
  return {
    pendulums: leads
      .flatMap((lead) => bodies.slotsWith(lead))
      .filter((slot) => bodies.isPendulum(slot))
      .map((slot) => bodies.pendulumIn(slot)),
    springs: accessories.filter(({ kind }) => kind === 'spring').map(springOfAccessory),
    forces: forcesAmong(accessories),
  };
}
