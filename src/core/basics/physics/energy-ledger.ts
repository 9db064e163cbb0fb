/** The energy that has come and gone, in kg·cm²/s². Each term is booked from its own cause, never as a remainder. */
export class Ledger {
  initial = 0;
  torqueWork = 0;
  driveWork = 0;
  forceWork = 0;
  servoWork = 0;
  eventWork = 0;
  dampingLoss = 0;
  dragLoss = 0;
  frictionLoss = 0;
  impactLoss = 0;
  restingLoss = 0;
  correction = 0;
}

/** A kind of part may have terms of its own. A ledger gains each when it is first booked. */
export type LedgerTerm = keyof Ledger | `${string}Work` | `${string}Loss`;

export const isLoss = (term: LedgerTerm): boolean => term.endsWith('Loss');

export function book(ledger: Ledger, term: LedgerTerm, energy: number): void {
  const terms = ledger as object as Partial<Record<LedgerTerm, number>>;
  terms[term] = (terms[term] ?? 0) + energy;
}

/** The energy that is held, in the same unit. */
export class Energies {
  kinetic = 0;
  potential = 0;
  spring = 0;
  /** By the names that kinds of part give it. */
  inParts: Map<string, number> | undefined;

  get total(): number {
    let total = this.potential + this.kinetic + this.spring;
    if (this.inParts) for (const energy of this.inParts.values()) total += energy;
    return total;
  }

  hold(term: string, energy: number): void {
    const inParts = (this.inParts ??= new Map<string, number>());
    inParts.set(term, (inParts.get(term) ?? 0) + energy);
  }
}

/** For what a pivot whose motion is prescribed does through a contact. */
export function bookDrivenWork(ledger: Ledger, work: number): void {
  ledger.servoWork += work;
}
