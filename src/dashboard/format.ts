/** With a true minus sign, and none on what rounds to zero. */
export function fixed(value: number, decimals: number): string {
  const digits = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(digits) !== 0 ? `−${digits}` : digits;
}

/** Short at any magnitude. */
export function compact(value: number, decimals: number): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 10 ** (1 - decimals) && size < 1e6)) return fixed(value, decimals);
  return value.toExponential(1).replaceAll('-', '−');
}

export function degreesOf(radians: number): number {
  return (radians * 180) / Math.PI;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function ageOf(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'just made';
  if (minutes < 120) return `${counted(minutes, 'minute')} old`;
  return minutes < 2 * 24 * 60
    ? `${Math.floor(minutes / 60)} hours old`
    : `${Math.floor(minutes / (24 * 60))} days old`;
}
