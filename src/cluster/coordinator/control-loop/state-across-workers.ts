import { noTotals, type LoopTotals } from './missed-sample-tally.js';

/** What goes with a simulation to another worker. */
export interface LoopMemory {
  totals: LoopTotals;
  takenSample: number;
  hasHadController: boolean;
  wasSteppedInRealTime: boolean;
}

export const noMemory = (): LoopMemory => ({
  totals: noTotals(),
  takenSample: -1,
  hasHadController: false,
  wasSteppedInRealTime: false,
});
