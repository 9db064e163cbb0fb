/** A swing's period over that of a small one: 2K(sin ½θ)/π, by the arithmetic-geometric mean. */
export function periodRatioAt(amplitudeRad: number): number {
  let [arithmetic, geometric] = [1, Math.cos(amplitudeRad / 2)];
  while (arithmetic - geometric > 1e-15)
    [arithmetic, geometric] = [(arithmetic + geometric) / 2, Math.sqrt(arithmetic * geometric)];
  return 1 / arithmetic;
}

/** rad: that of the swing with this top speed, in rad/s, and this period, whatever its length. */
export function amplitudeAt(topSpeed: number, periodSeconds: number): number {
  let [low, high] = [0, Math.PI];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (4 * Math.PI * Math.sin(middle / 2) * periodRatioAt(middle) < topSpeed * periodSeconds) low = middle;
    else high = middle;
  }
  return low;
}
