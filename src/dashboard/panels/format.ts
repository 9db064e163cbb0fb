import type { Pair } from '../../model/reports.js';

/** With a true minus sign, and none on what rounds to zero. */
export function fixed(value: number, decimals: number): string {
  const digits = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(digits) !== 0 ? `−${digits}` : digits;
}

/** Short at any magnitude. */
export function compact(value: number, decimals: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 10 ** -decimals && size < 1e6)) return fixed(value, decimals);
  return value.toExponential(1).replaceAll('-', '−');
}

export function degreesOf(radians: number): number {
  return (radians * 180) / Math.PI;
}

export function otherOf({ otherPendulum, obstacle }: Pair): string {
  return obstacle ?? String(otherPendulum ?? '?');
}
