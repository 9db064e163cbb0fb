// Puts what the collision pipeline found into users' terms.
import type { Encounter } from '../../collision/contact-event.js';
import { KEPT } from '../../basics/limits.js';
import { describePair, type Collision } from '../../model/state-types.js';
import { secondsOf } from '../../basics/time.js';
import { withinBudget } from '../../basics/work-budget.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE } from '../../basics/physics/unit-factors.js';
import type { RunWarning } from './run-warnings.js';
import type { World } from '../world.js';

export function collisionOf(world: World, { contact }: Encounter, number: number): Collision {
  const { pendulum, otherPendulum, obstacle, cart, limit } = world.pairOf(contact.a, contact.b);
  const collision: Collision = {
    number,
    time: secondsOf(world.now),
    pendulum,
    otherPendulum,
    obstacle,
    point: { x: contact.x, y: contact.y },
    normal: { x: contact.normalX + 0, y: contact.normalY + 0 },
    closingSpeed: contact.closingSpeed,
    impulse: contact.impulse / CM_PER_METRE,
    energyLost: contact.energyLost / CORE_UNITS_PER_JOULE,
  };
  // A spread in the literal would have V8 build every one of them field by field.
  if (limit) return { ...collision, limit };
  return cart === undefined ? collision : { ...collision, cart };
}

function describeOverlap(world: World, a: number, b: number, depthCm: number): string {
  return `${describePair(world.pairOf(a, b))} overlap by ${Number(depthCm.toPrecision(4))} cm at ${secondsOf(world.now)} s`;
}

export function overlapWarning(world: World, { contact, overlapCm, isIgnored }: Encounter): RunWarning {
  const overlap = describeOverlap(world, contact.a, contact.b, overlapCm);
  const kind = 'they cannot be moved apart, so the pair is ignored until it parts';
  return isIgnored ? { text: `${overlap}: ${kind}`, kind } : { text: overlap };
}

/** For overlaps that the next start will meet, in the words that it will use. */
export function overlapWarningsAhead(world: World): string[] {
  return withinBudget(() => world.pipeline.unsettledOverlaps(world.atSeconds))
    .slice(0, KEPT.warnings)
    .map(({ a, b, depthCm }) => describeOverlap(world, a, b, depthCm));
}
