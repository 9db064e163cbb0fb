/** The standard normal's 97.5th percentile. */
const Z_95 = 1.959963984540054;

/** Wilson's interval at 95%, for a share that was seen in so many independent trials. */
export function confidenceIntervalOf(share: number, trialCount: number): [low: number, high: number] {
  if (trialCount === 0) return [0, 1];
  const weight = (Z_95 * Z_95) / trialCount;
  const middle = (share + weight / 2) / (1 + weight);
  const reach = Math.sqrt(weight * share * (1 - share) + (weight * weight) / 4) / (1 + weight);
  return [share === 0 ? 0 : middle - reach, share === 1 ? 1 : middle + reach];
}
