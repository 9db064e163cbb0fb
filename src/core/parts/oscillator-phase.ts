// The kernel is compiled from this file too.
'use lanes';

/** rad, so many seconds after so many cycles. Whole ones are dropped first, so that a late tick is as smooth as an early one. */
export function phaseAfter(cycles: number, hertz: number, seconds: number, startPhase: number): number {
  return 2 * Math.PI * (cycles - Math.floor(cycles) + hertz * seconds) + startPhase;
}
