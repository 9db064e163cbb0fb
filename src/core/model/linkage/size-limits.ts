// The limits on one mechanism's size.
import { LIMITS } from '../../basics/limits.js';
import { describeBody, type BodyId } from '../control-loop-types.js';
import { bodiesNamedBy, bodyOfForce, type Force } from '../force.js';
import type { Pendulum } from '../pendulum-fields.js';
import type { LooseSpring } from '../spring-fields.js';

type Mounted = Pick<Pendulum, 'id' | 'parent' | 'cart'>;

/** Disjoint sets. A member that was never joined stands for itself. */
class Groups {
  private readonly towardLead = new Map<BodyId, BodyId>();

  leadOf(member: BodyId): BodyId {
    const path: BodyId[] = [];
    let lead = member;
    for (let next = this.towardLead.get(lead); next !== undefined; next = this.towardLead.get(lead)) {
      path.push(lead);
      lead = next;
    }
    for (const passed of path) this.towardLead.set(passed, lead);
    return lead;
  }

  join(member: BodyId, holder: BodyId): void {
    const [from, to] = [this.leadOf(member), this.leadOf(holder)];
    if (from !== to) this.towardLead.set(from, to);
  }

  /** A group that has more than `most` of the members: its lead, and how many. */
  crowdOf(members: readonly BodyId[], most: number): [lead: BodyId, count: number] | undefined {
    if (members.length <= most) return undefined;
    const counts = new Map<BodyId, number>();
    for (const lead of members.map((member) => this.leadOf(member))) counts.set(lead, (counts.get(lead) ?? 0) + 1);
    return [...counts].find(([, count]) => count > most);
  }
}

/** For whole mechanisms. */
export function problemOfSizes(
  pendulums: readonly Mounted[],
  springs: readonly LooseSpring[],
  forces: readonly Force[] = [],
): string | undefined {
  const groups = new Groups();
  const mounted = pendulums.filter(({ parent, cart }) => (parent ?? cart) !== undefined);
  if (mounted.length + springs.length + forces.length === 0) return undefined;
  for (const { id, parent, cart } of mounted) groups.join(id, parent ?? cart ?? id);
  const tooMany = (members: readonly BodyId[], most: number, what: string): string | undefined => {
    const crowd = groups.crowdOf(members, most);
    return crowd && `${crowd[1]} ${what} ${describeBody(crowd[0])}; at most ${most} are allowed`;
  };
  const hanging = mounted.map(({ id }) => id);
  const inTree = tooMany(hanging, LIMITS.hangingPendulums, 'pendulums hang, directly or not, from');
  if (inTree) return inTree;
  for (const { pendulum, otherPendulum = pendulum } of springs) groups.join(otherPendulum, pendulum);
  for (const force of forces) for (const id of bodiesNamedBy(force)) groups.join(id, bodyOfForce(force));
  const namedCarts = new Set(forces.flatMap(bodiesNamedBy).filter((id) => typeof id === 'string'));
  const [ids, ends] = [pendulums.map(({ id }) => id), springs.map(({ pendulum }) => pendulum)];
  return (
    tooMany(ids, LIMITS.joinedPendulums, 'pendulums are joined in the mechanism of') ??
    tooMany(ends, LIMITS.joinedSprings, 'springs are in the mechanism of') ??
    tooMany(forces.map(bodyOfForce), LIMITS.joinedForces, 'forces are in the mechanism of') ??
    tooMany([...namedCarts], LIMITS.joinedPendulums, 'carts are joined in the mechanism of')
  );
}
