/** The energy that has come and gone, in kg·cm²/s². Each term is booked from its own cause, never as a remainder. */
export class Ledger {
  initial = 0;
  torqueWork = 0;
  eventWork = 0;
  dampingLoss = 0;
  impactLoss = 0;
  restingLoss = 0;
  correction = 0;
}

/** The energy that is held, in the same unit. */
export class Energies {
  kinetic = 0;
  potential = 0;

  get total(): number {
    return this.potential + this.kinetic;
  }
}

/** For what a pivot whose motion is prescribed does through a contact. */
export function bookDrivenWork(ledger: Ledger, work: number): void {
  ledger.torqueWork += work;
}
