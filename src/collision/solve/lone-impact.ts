import { TICK_SECONDS } from '../../model/time.js';
import { NO_POINTS } from './contact-cache.js';
import type { Foreseen } from '../detect/contact-queue.js';
import { contactAt } from './contact.js';
import { encounterAt, type Encounter } from '../encounter.js';
import type { Surroundings } from './island.js';
import type { Ledger } from '../../dynamics/ledger.js';
import { Manifold } from '../geometry/manifold.js';
import { applyImpulse, coupling } from './jacobian.js';
import { cutStepAt, planFreeSteps } from '../../dynamics/simple/steps.js';
import { impactBudget, type ImpactRules } from './impact-budget.js';
import { HELD_CM, RESTING_CM_PER_SECOND, TOUCH_CM } from '../tolerances.js';

/**
 * The commonest impact, without the cost of an island: two lone pendulums that touch at one point, touch nothing else,
 * and fly apart. The result is the island's, bit for bit.
 */
export class LoneImpact {
  private readonly pair: Manifold;

  constructor(
    private readonly around: Surroundings,
    private readonly ledger: Ledger,
  ) {
    this.pair = new Manifold(around.bodies);
  }

  /** Changes nothing unless the contact is of that kind. */
  bounce(due: Foreseen, rules: ImpactRules): Encounter | undefined {
    const { bodies, cache } = this.around;
    const { a, b, key, atSeconds } = due;
    const { restitution } = rules;
    const { impactsPerTick } = impactBudget(rules);
    const isFree = (slot: number): boolean =>
      !bodies.isFixed(slot) && !this.around.groups.has(slot) && bodies.interruptions[slot] < impactsPerTick;
    if (!bodies.areSimple(a, b)) return;
    if (a === b || atSeconds === TICK_SECONDS || !isFree(a) || !isFree(b) || cache.pointsOf(key, a).length > 0) return;

    const pair = this.pair.measure(a, b, atSeconds);
    const point = pair.points[0];
    const closingSpeed = -pair.partingSpeed(point);
    const isClean = pair.count === 1 && Math.abs(point.gap) <= TOUCH_CM;
    if (!isClean || restitution * closingSpeed < 2 * RESTING_CM_PER_SECOND) return;
    if (this.touchesAnother(a, due) || this.touchesAnother(b, due)) return;

    const contact = contactAt(bodies, a, b, pair, point);
    contact.closingSpeed = closingSpeed;
    contact.impulse = (1 + restitution) * (closingSpeed / coupling(bodies.inverseInertia, contact, contact));
    contact.energyLost = ((1 - restitution) * contact.impulse * closingSpeed) / 2;
    cutStepAt(bodies, this.ledger, a, atSeconds, pair.motionA);
    cutStepAt(bodies, this.ledger, b, atSeconds, pair.motionB);
    applyImpulse(bodies, this.ledger, contact, contact.impulse);
    this.ledger.impactLoss += contact.energyLost;
    bodies.interruptions[a]++;
    bodies.interruptions[b]++;
    planFreeSteps(bodies, a, b);
    const encounter = encounterAt(contact, this.around);
    cache.touch(key, a, b, bodies.latestRevision, NO_POINTS);
    return encounter;
  }

  private touchesAnother(slot: number, { a, b, atSeconds }: Foreseen): boolean {
    const { broadPhase, manifold } = this.around;
    for (const other of broadPhase.neighboursOf(slot))
      if (other !== a && other !== b && manifold.measure(slot, other, atSeconds).points[0].gap <= 2 * HELD_CM)
        return true;
    return false;
  }
}
