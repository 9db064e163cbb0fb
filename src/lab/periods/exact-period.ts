/** A swing's period over that of a small one: 2K(sin ½θ)/π, by the arithmetic-geometric mean. */
export function periodRatioAt(amplitudeRad: number): number {
  let [arithmetic, geometric] = [1, Math.cos(amplitudeRad / 2)];
  while (arithmetic - geometric > 1e-15)
    [arithmetic, geometric] = [(arithmetic + geometric) / 2, Math.sqrt(arithmetic * geometric)];
  return 1 / arithmetic;
}
