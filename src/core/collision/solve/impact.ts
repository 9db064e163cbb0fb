// Simultaneous impacts, as rounds. Each round finds the impulses p that would just stop the contacts that are closing,
// and applies (1 + e)·p, which costs exactly (1 − e²)·Σ p·(closing speed)/2. Contacts that are not closing are left
// for a later round, which is what lets the last ball of a cradle break away.
//
// An approach too slow to be a collision is absorbed, which is harmless only while it changes the bobs' speeds as little.
// Near a dead centre the lever is near 0, and the same impulse would stop a whole swing. Such a contact is either a
// graze, which takes no impulse, or a collision like any other.
//
// A taut string takes part in every round, so that it passes an impact on as a rod would, or goes slack. It never
// collides: one that is lengthening is left for its mechanism's flight to snap.
import { COST, spend } from '../../basics/work-budget.js';
import type { ActiveSetSolver } from './active-set.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { Push } from '../../dynamics/mechanism.js';
import type { Contact } from './contact.js';
import { GrazeTest } from './grazing.js';
import { applyImpulse, partingSpeed } from './jacobian.js';
import type { Ledger } from '../../basics/physics/energy-ledger.js';
import { impactBudget, type ImpactRules } from './impact-budget.js';
import { GLANCING_SHARE, MOST_GEARING, NOISE_CM_PER_SECOND, RESTING_CM_PER_SECOND } from '../tolerances.js';

/** A solve that would leave no contact closing. The impulses are the contacts' `change`. */
interface Halt {
  contacts: readonly Contact[];
  /** cm/s: their parting speeds before it. */
  speeds: number[];
  /** cm/s: the most that it changes a bob's speed, if that is geared up from those; else 0. */
  gearedSpeed: number;
}

const isString = ({ role }: Contact): boolean => role === 'fullLength';

export class ImpactSolver {
  private readonly grazeTest: GrazeTest;

  constructor(
    private readonly bodies: Bodies,
    private readonly ledger: Ledger,
    private readonly solver: ActiveSetSolver,
  ) {
    this.grazeTest = new GrazeTest(bodies);
  }

  /**
   * Leaves no contact closing but those that graze. Those that collided get their closing speed, impulse and energy
   * lost. Returns false if it ran out of rounds.
   */
  resolve(all: readonly Contact[], rules: ImpactRules): boolean {
    if (this.bodies.rails.size > 0) this.haltServos(all);
    const strings = all.filter(isString);
    for (let left = impactBudget(rules).rounds + 8 * all.length; ; left--) {
      const taut = strings.filter((string) => Math.abs(partingSpeed(this.bodies, string)) <= RESTING_CM_PER_SECOND);
      const contacts =
        taut.length === strings.length ? all : all.filter((each) => !isString(each) || taut.includes(each));
      let colliding = contacts.filter((contact) => this.isColliding(contact));
      if (colliding.length === 0) {
        const halt = this.findHalt(contacts, 0);
        if (halt.gearedSpeed <= RESTING_CM_PER_SECOND) {
          this.ledger.restingLoss += this.apply(halt);
          for (const contact of halt.contacts) contact.impulse += contact.change;
          return true;
        }
        colliding = halt.contacts.filter(({ change }, i) => change > 0 && halt.speeds[i] <= NOISE_CM_PER_SECOND);
      }
      if (left === 0) {
        this.collapse(contacts, colliding);
        return false;
      }
      spend(COST.equation + COST.row * contacts.length);
      this.bounce(taut.length === 0 ? colliding : [...new Set([...colliding, ...taut])], rules.restitution);
    }
  }

  /**
   * An inelastic solve, which returns the energy it took. Each contact may give back what its force delivered in the
   * last `heldSeconds`, so that a pair that the force has pushed too hard ends at rest too.
   */
  absorb(contacts: readonly Contact[], heldSeconds: number): number {
    return this.apply(this.findHalt(contacts, heldSeconds));
  }

  private isColliding(contact: Contact): boolean {
    const { bodies } = this;
    const closingSpeed = -partingSpeed(bodies, contact);
    contact.isGrazing = false;
    if (closingSpeed <= RESTING_CM_PER_SECOND) return false;
    let bobSpeeds = 0;
    for (const slot of contact.levers?.slots ?? [contact.a, contact.b])
      bobSpeeds += Math.abs(bodies.velocity[slot]) * bodies.length[slot];
    contact.isGrazing = closingSpeed < GLANCING_SHARE * bobSpeeds && this.grazeTest.grazes(contact);
    return !contact.isGrazing;
  }

  private findHalt(contacts: readonly Contact[], heldSeconds: number): Halt {
    const attempt = (push: Push): Halt => {
      const closing = contacts.filter(({ isGrazing }) => !isGrazing);
      const speeds = this.solveForRest(closing, heldSeconds, push);
      const topSpeed = speeds.reduce(
        (top, speed, i) => Math.max(top, closing[i].change === 0 ? 0 : Math.abs(speed)),
        0,
      );
      const speedChange = topSpeed === 0 ? 0 : this.solver.greatestChangeCm(closing);
      return { contacts: closing, speeds, gearedSpeed: speedChange > MOST_GEARING * topSpeed ? speedChange : 0 };
    };
    if (heldSeconds > 0) {
      const halt = attempt('remainder');
      // Where a joint turns back it is stuck for an instant, but it could not hold against the force of so short a lever.
      return halt.gearedSpeed > RESTING_CM_PER_SECOND ? attempt('impulse') : halt;
    }
    const halt = attempt('impulse');
    const grazing = halt.gearedSpeed === 0 ? [] : halt.contacts.filter((contact) => this.grazeTest.grazes(contact));
    for (const contact of grazing) contact.isGrazing = true;
    return grazing.length > 0 ? attempt('impulse') : halt;
  }

  /** Returns the energy that it took. */
  private apply({ contacts, speeds }: Halt): number {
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
    const speeds = this.solveForRest(colliding, 0, 'impulse');
    colliding.forEach((contact, i) => {
      const impulse = (1 + restitution) * contact.change;
      const loss = ((1 - restitution) * impulse * -speeds[i]) / 2;
      applyImpulse(this.bodies, this.ledger, contact, impulse);
      if (!isString(contact)) contact.closingSpeed ||= -speeds[i];
      contact.impulse += impulse;
      contact.energyLost += loss;
      this.ledger.impactLoss += loss;
    });
  }

  /** Ends an impact that has run out of rounds, and shares the loss among the contacts that were still colliding. */
  private collapse(contacts: readonly Contact[], colliding: readonly Contact[]): void {
    for (const contact of colliding)
      if (!isString(contact)) contact.closingSpeed ||= -partingSpeed(this.bodies, contact);
    const halt = this.findHalt(contacts, 0);
    const loss = this.apply(halt);
    for (const contact of halt.contacts) contact.impulse += contact.change;
    for (const contact of colliding) contact.energyLost += loss / colliding.length;
    this.ledger.impactLoss += loss;
  }

  /** Returns the parting speeds from before. */
  private solveForRest(contacts: readonly Contact[], heldSeconds: number, push: Push): number[] {
    const speeds = contacts.map((contact) => {
      contact.multiplier = contact.force * heldSeconds;
      return (contact.residual = partingSpeed(this.bodies, contact));
    });
    this.solver.solve(contacts, NOISE_CM_PER_SECOND, push);
    return speeds;
  }
}
