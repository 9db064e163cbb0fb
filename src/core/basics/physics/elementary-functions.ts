// JavaScript does not fix the bits of Math.exp and its like. These use only + − × ÷ and √, and are right to a few units
// in the last place.

// ln 2 in two parts. The first has 32 bits, so its multiples are exact.
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
/** In each series, the terms left out are below 10⁻¹⁷. */
const EXP_TERMS = 14;
const LOG_TERMS = 11;
const ATAN_TERMS = 13;
/** Beyond this, an exponential is 0 or infinite. */
const GREATEST_EXPONENT = 750;

/** For a whole exponent. */
export function wholePower(base: number, exponent: number): number {
  let result = 1;
  for (let left = Math.abs(exponent), square = base; left > 0; left = Math.floor(left / 2), square *= square)
    if (left % 2 === 1) result *= square;
  return exponent < 0 ? 1 / result : result;
}

/** eˣ − 1, for |x| up to ½·ln 2. */
function growthNearZero(x: number): number {
  let sum = 0;
  for (let term = EXP_TERMS; term > 0; term--) sum = ((sum + 1) * x) / term;
  return sum;
}

export function exponential(x: number): number {
  if (!(Math.abs(x) < GREATEST_EXPONENT)) return x < 0 ? 0 : x * Infinity;
  const doublings = Math.round(x / Math.LN2);
  const half = Math.trunc(doublings / 2);
  const rest = 1 + growthNearZero(x - doublings * LN2_HIGH - doublings * LN2_LOW);
  return rest * wholePower(2, half) * wholePower(2, doublings - half);
}

export function logarithm(x: number): number {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : NaN;
  let [scaled, doublings] = [x, 0];
  for (; scaled < Math.SQRT1_2; doublings++) scaled *= 2;
  for (; scaled > Math.SQRT2; doublings--) scaled /= 2;
  const ratio = (scaled - 1) / (scaled + 1);
  let sum = 0;
  for (let term = LOG_TERMS - 1; term >= 0; term--) sum = sum * ratio * ratio + 1 / (2 * term + 1);
  return 2 * ratio * sum - doublings * Math.LN2;
}

export function power(base: number, exponent: number): number {
  if (Number.isInteger(exponent)) return wholePower(base, exponent);
  return exponent === 0.5 ? Math.sqrt(base) : exponential(exponent * logarithm(base));
}

export function hyperbolicTangent(x: number): number {
  const twice = Math.min(2 * Math.abs(x), 50);
  const growth = twice < Math.LN2 / 2 ? growthNearZero(twice) : exponential(twice) - 1;
  return (Math.sign(x) * growth) / (growth + 2);
}

export function arcTangent(x: number): number {
  if (Math.abs(x) > 1) return (Math.sign(x) * Math.PI) / 2 - arcTangent(1 / x);
  const half = x / (1 + Math.sqrt(1 + x * x));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  let sum = 0;
  for (let term = ATAN_TERMS - 1; term >= 0; term--) sum = 1 / (2 * term + 1) - sum * quarter * quarter;
  return 4 * quarter * sum;
}

/** rad from straight down, positive toward +x, and from −π to π. */
export function bearingOf(x: number, y: number): number {
  if (y < 0) return arcTangent(x / -y);
  return (x < 0 ? -1 : 1) * (Math.PI - arcTangent(Math.abs(x / y)));
}
