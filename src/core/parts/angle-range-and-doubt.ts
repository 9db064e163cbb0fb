// What every field in radians shares.
import type { UnitDoubt } from '../basics/field-table.js';

export const ANGLE_RANGE_RAD = [-1e6, 1e6] as const;

export const ANGLE_DOUBT = {
  isSuspect: (rad: number) => Math.abs(rad) > 2 * Math.PI,
  looksLike: 'degrees',
  meantUnit: 'deg',
  factor: Math.PI / 180,
} as const satisfies UnitDoubt;
