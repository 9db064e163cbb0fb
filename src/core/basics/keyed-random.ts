// Noise and draws as a pure function of what it is for, so that no generator's state has to be saved.

const WORD = 0x1_0000_0000;
/** The terms left out of the logarithm's series are below 10⁻¹⁷. */
const LOG_TERMS = 11;

/** One-to-one in either argument, and a bit of either flips about half of the result's. */
function mixed(state: number, word: number): number {
  let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b) ^ word;
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return (bits ^ (bits >>> 16)) + 0x9e3779b9;
}

/** What tells one body's noise under one seed from any other's. */
export function noiseKeyOf(seed: number, id: number | string): number {
  const words = typeof id === 'number' ? [0, id] : [1, ...Array.from(id, (character) => character.codePointAt(0) ?? 0)];
  return words.reduce(mixed, mixed(1, seed));
}

/** The key goes in twice, or one body's noise would be another's in a different order. */
const startAt = (key: number, sample: number): number =>
  mixed(mixed(mixed(key, sample % WORD), Math.floor(sample / WORD)), key);

/** Evenly between 0 and 1. */
export const uniformAt = (key: number, sample: number): number => ((mixed(startAt(key, sample), 0) >>> 0) + 0.5) / WORD;

/** With a mean of 0 and a standard deviation of 1, by Marsaglia's polar method. */
export function gaussianAt(key: number, sample: number): number {
  const start = startAt(key, sample);
  for (let draw = 0; ; draw += 2) {
    const u = ((mixed(start, draw) | 0) + 0.5) / (WORD / 2);
    const v = ((mixed(start, draw + 1) | 0) + 0.5) / (WORD / 2);
    const square = u * u + v * v;
    if (square < 1) return u * Math.sqrt((-2 * logarithmOf(square)) / square);
  }
}

/** Of a number between 0 and 1. JavaScript does not fix the bits of `Math.log`. */
export function logarithmOf(fraction: number): number {
  let [scaled, doublings] = [fraction, 0];
  for (; scaled < Math.SQRT1_2; doublings++) scaled *= 2;
  const ratio = (scaled - 1) / (scaled + 1);
  let sum = 0;
  for (let term = LOG_TERMS - 1; term >= 0; term--) sum = sum * ratio * ratio + 1 / (2 * term + 1);
  return 2 * ratio * sum - doublings * Math.LN2;
}
