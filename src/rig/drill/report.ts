import { FAULT_KINDS, type FaultKind, type Moment, MOMENTS } from './seeded-plan.js';
import type { Failure, Mark } from './compare-runs.js';

export interface BlowRecord extends FaultKind {
  appName: string;
  frozenMs?: number;
}

export interface FaultRecord extends BlowRecord {
  overlap?: BlowRecord;
  /** When it did strike, which is not always when it was meant to. */
  moment: Moment;
  recoveryMs: number;
}

export interface Recovery extends FaultKind {
  count: number;
  medianMs: number;
  worstMs: number;
}

export interface DrillReport {
  passed: boolean;
  seed: number;
  /** Those that the cluster recovered from. */
  faults: FaultRecord[];
  faultsByMoment: Record<string, number>;
  /** From the faults that struck alone. */
  recoveries: Recovery[];
  /** Emergency stops sent during a fault; and simulations that were deleted, or lost, in mid-stop. */
  stops: { acknowledgedCount: number; heldCount: number; abandonedCount: number };
  /** Acknowledged ones. */
  commandCount: number;
  retryCount: number;
  /** Of the undisturbed run, at its end. */
  expected: Mark & { collisionCount: number };
  /** Absent if the drill did not get to the end. */
  stateHash?: string;
  hashMatches: boolean;
  failures: Failure[];
  /** A directory with the logs and the store of a failed drill. */
  evidence?: string;
}

export function summariseFaults(faults: FaultRecord[]): Pick<DrillReport, 'faults' | 'faultsByMoment' | 'recoveries'> {
  const countAt = (moment: Moment) => faults.filter((fault) => fault.moment === moment).length;
  const recoveries = FAULT_KINDS.flatMap(({ action, role }) => {
    const ofKind = faults.filter((fault) => fault.action === action && fault.role === role && !fault.overlap);
    const timesMs = ofKind.map(({ recoveryMs }) => recoveryMs).sort((a, b) => a - b);
    const count = timesMs.length;
    const medianMs = Math.round((timesMs[(count - 1) >> 1] + timesMs[count >> 1]) / 2);
    return count > 0 ? { action, role, count, medianMs, worstMs: timesMs[count - 1] } : [];
  });
  return { faults, faultsByMoment: Object.fromEntries(MOMENTS.map((moment) => [moment, countAt(moment)])), recoveries };
}
