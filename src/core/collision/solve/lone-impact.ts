import { TICK_SECONDS } from '../../basics/time.js';
import { NO_POINTS } from './contact-cache.js';
import type { Foreseen } from '../detect/contact-queue.js';
import { Contact, contactAt } from './contact.js';
import { encounterAt, type Encounter } from '../contact-event.js';
import type { Surroundings } from './island.js';
import type { Ledger } from '../../basics/physics/energy-ledger.js';
import { Manifold } from '../geometry/manifold.js';
import { applyImpulse, coupling } from './jacobian.js';
import { cutLegAt, planFreeLegs } from '../../dynamics/lone/legs.js';
import { impactBudget, type ImpactRules } from './impact-budget.js';
import { GLANCING_SHARE, HELD_CM, RESTING_CM_PER_SECOND, TOUCH_CM } from '../tolerances.js';

const CLEAR_CM = 2 * HELD_CM;

/**
 * The commonest impact, without the cost of an island: two lone pendulums that touch at one point, touch nothing else,
 * and fly apart. The result is the island's, bit for bit.
 */
export class LoneImpact {
  private readonly pair: Manifold;
  /** A new one is fourteen allocations, since V8 boxes each double. */
  private readonly spareContact = new Contact();

  constructor(
    private readonly around: Surroundings,
    private readonly ledger: Ledger,
  ) {
    this.pair = new Manifold(around.bodies);
  }

  /** Changes nothing unless the contact is of that kind. With `isFirstUnread`, no earlier encounter is still to be read. */
  bounce(due: Foreseen, rules: ImpactRules, isFirstUnread: boolean): Encounter | undefined {
    const { bodies, cache } = this.around;
    const { a, b, key, atSeconds } = due;
    const { restitution } = rules;
    const { impactsPerTick } = impactBudget(rules);
    if (a === b || atSeconds === TICK_SECONDS || !bodies.areSimple(a, b) || cache.pointsOf(key, a).length > 0) return;
    if (!this.isFree(a, impactsPerTick) || !this.isFree(b, impactsPerTick)) return;

    const pair = this.pair.measure(a, b, atSeconds);
    const point = pair.points[0];
    const closingSpeed = -pair.partingSpeed(point);
    const isClean = pair.count === 1 && Math.abs(point.gap) <= TOUCH_CM;
    if (!isClean || restitution * closingSpeed < 2 * RESTING_CM_PER_SECOND) return;
    const bobSpeeds =
      Math.abs(pair.motionA.velocity) * bodies.length[a] + Math.abs(pair.motionB.velocity) * bodies.length[b];
    if (closingSpeed < GLANCING_SHARE * bobSpeeds) return;
    if (this.touchesAnother(a, b, atSeconds) || this.touchesAnother(b, a, atSeconds)) return;

    const contact = contactAt(bodies, a, b, pair, point, isFirstUnread ? this.spareContact : undefined);
    contact.closingSpeed = closingSpeed;
    contact.impulse = (1 + restitution) * (closingSpeed / coupling(bodies.inverseInertia, contact, contact));
    contact.energyLost = ((1 - restitution) * contact.impulse * closingSpeed) / 2;
    cutLegAt(bodies, this.ledger, a, atSeconds, pair.motionA);
    cutLegAt(bodies, this.ledger, b, atSeconds, pair.motionB);
    applyImpulse(bodies, this.ledger, contact, contact.impulse);
    this.ledger.impactLoss += contact.energyLost;
    bodies.interruptions[a]++;
    bodies.interruptions[b]++;
    planFreeLegs(bodies, a, b);
    const encounter = encounterAt(contact, this.around);
    cache.touch(key, a, b, bodies.latestRevision, NO_POINTS);
    return encounter;
  }

  private isFree(slot: number, impactsPerTick: number): boolean {
    const { bodies, groups } = this.around;
    return !bodies.isFixed(slot) && !groups.has(slot) && bodies.interruptions[slot] < impactsPerTick;
  }

  private touchesAnother(slot: number, partner: number, atSeconds: number): boolean {
    const { broadPhase, manifold } = this.around;
    const others = broadPhase.closeNeighboursOf(slot, partner, atSeconds, CLEAR_CM);
    return (
      others.length > 0 && others.some((other) => manifold.measure(slot, other, atSeconds).points[0].gap <= CLEAR_CM)
    );
  }
}
