import type { RunResult } from '../../library/types.js';

// prettier-ignore
export const RESULT_COLUMNS = [
  'id', 'motion', 'period', 'amplitude', 'finalAngle', 'finalAngularVelocity', 'collisionCount', 'stateHash',
] as const;

export type Row = Record<(typeof RESULT_COLUMNS)[number], string | number | undefined>;

/** One for each pendulum. */
export function rowsOf({ pendulums, collisionCount, stateHash }: RunResult): Row[] {
  return pendulums.map(({ id, motion, period, amplitude, angle, angularVelocity }) => ({
    id,
    motion,
    period,
    amplitude,
    finalAngle: angle,
    finalAngularVelocity: angularVelocity,
    collisionCount,
    stateHash,
  }));
}
