import type { RunResult } from '../../library/types.js';

// prettier-ignore
export const RESULT_COLUMNS = [
  'id', 'motion', 'period', 'amplitude', 'finalAngle', 'finalAngularVelocity', 'collisionCount', 'stateHash',
] as const;

export const CART_COLUMNS = ['cart', 'finalPosition', 'finalVelocity'] as const;

export type Row = Partial<Record<(typeof RESULT_COLUMNS | typeof CART_COLUMNS)[number], string | number>>;

/** One for each pendulum, and then for each cart. */
export function rowsOf({ pendulums, carts, collisionCount, stateHash }: RunResult): Row[] {
  const rows: Row[] = pendulums.map(({ id, motion, period, amplitude, angle, angularVelocity }) => ({
    id,
    motion,
    period,
    amplitude,
    finalAngle: angle,
    finalAngularVelocity: angularVelocity,
    collisionCount,
    stateHash,
  }));
  return rows.concat(
    carts.map(({ id, position, velocity }) => ({
      cart: id,
      finalPosition: position,
      finalVelocity: velocity,
      collisionCount,
      stateHash,
    })),
  );
}
