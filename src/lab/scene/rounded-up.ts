/** The least of 1, 2 or 5 times a power of ten that reaches `value`. */
export function roundedUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}
