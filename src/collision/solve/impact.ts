// Simultaneous impacts, as rounds. Each round finds the impulses p that would just stop the contacts that are closing,
// and applies (1 + e)·p, which costs exactly (1 − e²)·Σ p·(closing speed)/2. Contacts that are not closing are left
// for a later round, which is what lets the last ball of a cradle break away.
import { COST, spend } from '../../model/work.js';
import type { ActiveSetSolver } from './active-set.js';
import type { Bodies } from '../../dynamics/bodies.js';
import type { Contact } from './contact.js';
import { applyImpulse, partingSpeed } from './jacobian.js';
import type { Ledger } from '../../dynamics/ledger.js';
import { impactBudget, type ImpactRules } from './impact-budget.js';
import { NOISE_CM_PER_SECOND, RESTING_CM_PER_SECOND } from '../tolerances.js';

export class ImpactSolver {
  constructor(
    private readonly bodies: Bodies,
    private readonly ledger: Ledger,
    private readonly solver: ActiveSetSolver,
  ) {}

  /**
   * Leaves no contact closing. Those that collided get their closing speed, impulse and energy lost. Returns false if
   * it ran out of rounds.
   */
  resolve(contacts: readonly Contact[], rules: ImpactRules): boolean {
    const { bodies } = this;
    if (bodies.rails.size > 0) this.haltServos(contacts);
    const isColliding = (contact: Contact): boolean => partingSpeed(bodies, contact) < -RESTING_CM_PER_SECOND;
    let colliding = contacts.filter(isColliding);
    for (let left = impactBudget(rules).rounds + 8 * contacts.length; left > 0 && colliding.length > 0; left--) {
      spend(COST.equation + COST.row * contacts.length);
      this.bounce(colliding, rules.restitution);
      colliding = contacts.filter(isColliding);
    }
    if (colliding.length > 0) this.collapse(contacts, colliding);
    else this.ledger.restingLoss += this.absorb(contacts, 0);
    for (const contact of contacts) contact.impulse += contact.change;
    return colliding.length === 0;
  }

  /**
   * An inelastic solve, which returns the energy it took. Each contact may give back what its force delivered in the
   * last `heldSeconds`, so that a pair that the force has pushed too hard ends at rest too.
   */
  absorb(contacts: readonly Contact[], heldSeconds: number): number {
    const speeds = this.solveForRest(contacts, heldSeconds);
    for (const contact of contacts) applyImpulse(this.bodies, this.ledger, contact, contact.change);
    return contacts.reduce(
      (loss, contact, i) => loss - (contact.change * (speeds[i] + partingSpeed(this.bodies, contact))) / 2,
      0,
    );
  }

  /** No impulse can turn a servo back from its end stop, so it halts itself. */
  private haltServos(contacts: readonly Contact[]): void {
    const { bodies } = this;
    for (const contact of contacts) {
      const closingSpeed = -partingSpeed(bodies, contact);
      if (!bodies.rails.has(contact.a) || closingSpeed < -RESTING_CM_PER_SECOND) continue;
      const hasHalted = bodies.assemblyOf(contact.a)?.haltAtStop(contact.a, contact.normalX, this.ledger);
      if (hasHalted && closingSpeed > RESTING_CM_PER_SECOND) contact.closingSpeed = closingSpeed;
    }
  }

  private bounce(colliding: readonly Contact[], restitution: number): void {
    const speeds = this.solveForRest(colliding, 0);
    colliding.forEach((contact, i) => {
      const impulse = (1 + restitution) * contact.change;
      const loss = ((1 - restitution) * impulse * -speeds[i]) / 2;
      applyImpulse(this.bodies, this.ledger, contact, impulse);
      contact.closingSpeed ||= -speeds[i];
      contact.impulse += impulse;
      contact.energyLost += loss;
      this.ledger.impactLoss += loss;
    });
  }

  /** Ends an impact that has run out of rounds, and shares the loss among the contacts that were still colliding. */
  private collapse(contacts: readonly Contact[], colliding: readonly Contact[]): void {
    for (const contact of colliding) contact.closingSpeed ||= -partingSpeed(this.bodies, contact);
    const loss = this.absorb(contacts, 0);
    for (const contact of colliding) contact.energyLost += loss / colliding.length;
    this.ledger.impactLoss += loss;
  }

  /** Returns the parting speeds from before. */
  private solveForRest(contacts: readonly Contact[], heldSeconds: number): number[] {
    const speeds = contacts.map((contact) => {
      contact.multiplier = contact.force * heldSeconds;
      return (contact.residual = partingSpeed(this.bodies, contact));
    });
    this.solver.solve(contacts, NOISE_CM_PER_SECOND, heldSeconds > 0 ? 'remainder' : 'impulse');
    return speeds;
  }
}
