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

export type LedgerTerm = keyof Ledger;
export const LEDGER_TERM_COUNT = Object.keys(new Ledger()).length;

/** The energy that is held, in the same unit. */
export class Energies {
  kinetic = 0;
  potential = 0;
  spring = 0;

  get total(): number {
    return this.potential + this.kinetic + this.spring;
  }
}

/** For what a pivot whose motion is prescribed does through a contact. */
export function bookDrivenWork(ledger: Ledger, work: number): void {
  ledger.servoWork += work;
}
