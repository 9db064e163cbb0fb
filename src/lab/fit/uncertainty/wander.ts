// A real pendulum's amplitude and phase stray from any model's, for a draught or a force that the model lacks. That is
// taken as a random walk in each, of its own size. It lies in a narrow band about the swing's own frequency, just where it
// moves a fit, and the fit takes most of it in. So its size is judged from the slowest modulations of the swing that the
// fit has left.
import { greatest, mean, range, sum } from 'd3-array';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { dot } from '../search/least-squares.js';
import { type Autoregression, covarianceTimes } from './autoregression.js';
import { studentFactor } from './student.js';
import { beside, combined, orthonormal, productsOf } from './vectors.js';

const MOST_HALF_WAVES = 8;
/** Modulations stay within a quarter of the swing's frequency. */
const CROSSINGS_FOR_A_HALF_WAVE = 4;
/** Twice the gain in log-likelihood, of both walks together, that noise alone gives about once in 300 times. */
const CLEAR_GAIN = 9;
/** One walk's, once in 20 times. The fit has taken in far more than it left, so amid other patterns such a hint counts. */
const LIKELY_GAIN = 2.7;
/** One walk's, once in 7 times. A missing force that can be told at all gives more. */
const HINTING_GAIN = 1;
/** Of the variance that would explain all that the probes find. */
const TRIED_SHARES = [0, ...range(-8, 1.1, 0.25).map((exponent) => 2 ** exponent)];

interface Walk {
  /** What a change of the amplitude, or of the phase, adds to the motion. */
  carrier: Float64Array;
  /** Its slowest modulations, orthonormal, and beside the fit's columns. */
  probes: Float64Array[];
}

export class Wander {
  /** Both walks', made orthonormal. A recording of under four swings has none. */
  readonly probes: Float64Array[];
  readonly #walks: Walk[];

  /** `columns` are orthonormal. */
  constructor(motion: Float64Array, columns: Float64Array[]) {
    const middle = mean(motion) ?? 0;
    const swing = motion.map((value) => value - middle);
    const last = swing.length - 1;
    const rate = swing.map((_, at) => swing[Math.min(last, at + 1)] - swing[Math.max(0, at - 1)]);
    const crossingCount = sum(swing, (value, at) => Number(value * swing[at + 1] < 0));
    const mostHalfWaves = Math.min(MOST_HALF_WAVES, Math.floor(crossingCount / CROSSINGS_FOR_A_HALF_WAVE));
    const waves = range(2, mostHalfWaves + 1).map((halfWaves) =>
      swing.map((_, at) => Math.cos((Math.PI * halfWaves * (at + 0.5)) / swing.length)),
    );
    this.#walks = (waves.length > 0 ? [swing, rate] : []).flatMap((series) => {
      const carrier = combined([series], [1 / (Math.sqrt(dot(series, series)) || 1)]);
      const modulated = waves.map((wave) => wave.map((value, at) => value * carrier[at]));
      const probes = orthonormal(modulated.map((each) => beside(each, columns)));
      return probes.length > 0 ? { carrier, probes } : [];
    });
    this.probes = this.#walks.length > 0 ? orthonormal(this.#walks.flatMap(({ probes }) => probes)) : [];
  }

  /** `covariance` is of the products of these series with the wander; it is 0 if this noise explains the probes. */
  effectOn(series: Float64Array[], residuals: Float64Array, noise: Autoregression) {
    const steps = this.#walks.map((walk) => ({ ...walk, ...stepOf(walk, residuals, noise) }));
    const isClear = sum(steps, ({ gain }) => gain) > CLEAR_GAIN;
    const ofWalks = steps
      .filter(({ gain }) => gain > (isClear ? 0 : LIKELY_GAIN))
      .map(({ carrier, variance }) => ({ variance, unit: unitCovarianceOf(series, carrier) }));
    const covariance = series.map((_, a) =>
      series.map((_, b) => sum(ofWalks, ({ variance, unit }) => variance * unit[a][b])),
    );
    return { isClear, isHinted: steps.some(({ gain }) => gain > HINTING_GAIN), covariance };
  }
}

/** Of the products of these series with a walk whose steps have a variance of 1. */
function unitCovarianceOf(series: Float64Array[], carrier: Float64Array): number[][] {
  // A step acts on all that comes after it.
  const effects = series.map((each) => {
    const effect = new Float64Array(each.length);
    for (let at = each.length - 1, total = 0; at >= 0; at--) effect[at] = total += carrier[at] * each[at];
    return effect;
  });
  return productsOf(effects, effects);
}

/** The variance of a walk's step, and twice the gain in log-likelihood over noise alone. */
function stepOf({ carrier, probes }: Walk, residuals: Float64Array, noise: Autoregression) {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
    new Matrix(unitCovarianceOf(probes, carrier)),
    { assumeSymmetric: true },
  );
  const findings = realEigenvalues.map((ofWander, index) => {
    const probe = combined(probes, eigenvectorMatrix.getColumn(index));
    return { ofWander, ofNoise: dot(probe, covarianceTimes(noise, probe)), found: dot(probe, residuals) ** 2 };
  });
  const likelihoodOf = (variance: number) =>
    -sum(findings, ({ ofWander, ofNoise, found }) => {
      const expected = ofNoise + variance * ofWander;
      return Math.log(expected) + found / expected;
    });
  const whole = mean(findings, ({ found, ofWander }) => found / ofWander) ?? 0;
  const likeliest = whole * (greatest(TRIED_SHARES, (share) => likelihoodOf(share * whole)) ?? 0);
  const gain = likelihoodOf(likeliest) - likelihoodOf(0);
  // The noise's share is not taken off a likely walk, since the walk's own faster part has passed for noise.
  const variance = gain > LIKELY_GAIN ? whole : likeliest;
  return { variance: variance * studentFactor(findings.length) ** 2, gain };
}
