// An amount such as 1/90 s is no whole number of thirds, and rounding it alike each time would add up. Its multiples,
// each rounded once, make a grid, and a step is as long as the cell of that grid in which it begins. That needs no
// memory of earlier steps, so a recovery, a rewind and a fork all step alike.
import { type Instant, instantOf, later, secondsOf, THIRDS_PER_SECOND, THIRDS_PER_TICK } from './time.js';

const LEAST_AMOUNT: Instant = { tick: 0, thirds: 1 };
/** Of numerator and denominator. About one arbitrary double in 100,000 is as near to so simple a fraction. */
const LARGEST_PRODUCT = 1e10;

/** Any positive amount moves time, however small. */
export function steppedBy(now: Instant, seconds: number): Instant {
  const rounded = instantOf(seconds);
  if (seconds * THIRDS_PER_SECOND < 1) return later(now, LEAST_AMOUNT);
  const fraction = secondsOf(rounded) === seconds ? undefined : simpleFractionOf(seconds);
  if (!fraction) return later(now, rounded);

  const [thirds, parts] = [BigInt(fraction.numerator) * BigInt(THIRDS_PER_SECOND), BigInt(fraction.denominator)];
  const gridLine = (index: bigint): bigint => (2n * index * thirds + parts) / (2n * parts);
  const nowThirds = BigInt(now.tick) * BigInt(THIRDS_PER_TICK) + BigInt(Math.round(now.thirds));
  // The last index whose line is not past the present.
  const cell = (2n * parts * nowThirds + parts - 1n) / (2n * thirds);
  const [stepThirds, thirdsPerTick] = [gridLine(cell + 1n) - gridLine(cell), BigInt(THIRDS_PER_TICK)];
  return later(now, { tick: Number(stepThirds / thirdsPerTick), thirds: Number(stepThirds % thirdsPerTick) });
}

/** The first convergent of its continued fraction that equals it to within rounding. */
function simpleFractionOf(value: number): { numerator: number; denominator: number } | undefined {
  let [numerator, denominator, numeratorBefore, denominatorBefore] = [1, 0, 0, 1];
  for (let rest = value; ;) {
    const whole = Math.floor(rest);
    [numerator, numeratorBefore] = [whole * numerator + numeratorBefore, numerator];
    [denominator, denominatorBefore] = [whole * denominator + denominatorBefore, denominator];
    if (!(numerator * denominator <= LARGEST_PRODUCT)) return undefined;
    if (Math.abs(numerator / denominator - value) <= 2 * Number.EPSILON * value) return { numerator, denominator };
    rest = 1 / (rest - whole);
  }
}
