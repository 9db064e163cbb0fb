// A real pendulum's amplitude and phase stray from any model's, for a draught or a force that the model lacks. That is
// taken as a random walk in each. It lies in a narrow band about the swing's own frequency, just where it moves a fit, and
// the fit takes most of it in. So its size is judged from the slowest modulations of the swing that the fit has left.
import { mean, range, sum } from 'd3-array';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { dot } from '../search/least-squares.js';
import { type Autoregression, covarianceTimes } from './autoregression.js';
import { beside, combined, orthonormal, productsOf } from './vectors.js';

const MOST_HALF_WAVES = 8;
/** Modulations stay within a quarter of the swing's frequency. */
const CROSSINGS_FOR_A_HALF_WAVE = 4;
/** Twice the gain in log-likelihood that noise alone gives about once in 300 times. */
const CLEAR_GAIN = 7.5;

export class Wander {
  /** Orthonormal, and beside the fit's columns. A recording of under four swings has none. */
  readonly probes: Float64Array[];
  /** What a change of amplitude, and one of phase, adds to the motion. */
  readonly #carriers: Float64Array[];

  /** `columns` are orthonormal. */
  constructor(motion: Float64Array, columns: Float64Array[]) {
    const middle = mean(motion) ?? 0;
    const swing = motion.map((value) => value - middle);
    const last = swing.length - 1;
    const rate = swing.map((_, at) => swing[Math.min(last, at + 1)] - swing[Math.max(0, at - 1)]);
    this.#carriers = [swing, rate].map((carrier) => combined([carrier], [1 / (Math.sqrt(dot(carrier, carrier)) || 1)]));
    const crossingCount = sum(swing, (value, at) => Number(value * swing[at + 1] < 0));
    const mostHalfWaves = Math.min(MOST_HALF_WAVES, Math.floor(crossingCount / CROSSINGS_FOR_A_HALF_WAVE));
    const modulated = range(2, mostHalfWaves + 1).flatMap((halfWaves) =>
      this.#carriers.map((carrier) =>
        carrier.map((value, at) => value * Math.cos((Math.PI * halfWaves * (at + 0.5)) / carrier.length)),
      ),
    );
    this.probes = modulated.length > 0 ? orthonormal(modulated.map((series) => beside(series, columns))) : [];
  }

  /** Of the products of these series with a wander whose steps have a variance of 1. */
  covarianceOf(series: Float64Array[]): number[][] {
    // A step acts on all that comes after it.
    const effects = series.map((each) => {
      const effect = new Float64Array(2 * each.length);
      this.#carriers.forEach((carrier, index) => {
        let total = 0;
        for (let at = each.length - 1; at >= 0; at--)
          effect[index * each.length + at] = total += carrier[at] * each[at];
      });
      return effect;
    });
    return productsOf(effects, effects);
  }

  /** The variance of a step, or 0 if this noise explains what the probes find. */
  stepVariance(residuals: Float64Array, noise: Autoregression): number {
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
      new Matrix(this.covarianceOf(this.probes)),
      { assumeSymmetric: true },
    );
    const findings = realEigenvalues.map((ofWander, index) => {
      const probe = combined(this.probes, eigenvectorMatrix.getColumn(index));
      return { ofWander, ofNoise: dot(probe, covarianceTimes(noise, probe)), found: dot(probe, residuals) ** 2 };
    });
    const likelihoodOf = (variance: number) =>
      -sum(findings, ({ ofWander, ofNoise, found }) => {
        const expected = ofNoise + variance * ofWander;
        return Math.log(expected) + found / expected;
      });
    // The noise's share is not taken off, since the wander's own faster part has passed for noise.
    const variance = mean(findings, ({ found, ofWander }) => found / ofWander) ?? 0;
    return likelihoodOf(variance) - likelihoodOf(0) > CLEAR_GAIN ? variance : 0;
  }
}
