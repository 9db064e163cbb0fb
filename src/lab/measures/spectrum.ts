// The amplitude spectrum of even samples, under a Hann window, and its peaks.
import { median, range, sum } from 'd3-array';
import FFT from 'fft.js';

/** So many points to a bin at least, so that the curve reaches its peaks. */
const PADDING = 4;
/** A peak must stand so many times above what the window leaks from a higher one, and above its surroundings. */
const LEAST_CLEARANCE = 3;
/** The half width of the window's main lobe. */
const LOBE_BINS = 2;
const SURROUNDING_BINS = 20;
const MOST_SUMMITS = 2000;

export interface Spectrum {
  /** A steady sine's peak is its amplitude. */
  amplitudes: Float64Array;
  stepHertz: number;
  /** One over the samples' duration. */
  binHertz: number;
}

export interface Peak {
  hertz: number;
  amplitude: number;
}

/** Their mean is taken away first, and with `isDrifting` their steady rise too. */
export function spectrumOf(values: readonly number[], rateHertz: number, isDrifting: boolean): Spectrum {
  const { length } = values;
  const weights = values.map((_, index) => Math.sin((Math.PI * (index + 0.5)) / length) ** 2);
  const weighted = (termOf: (index: number) => number) => sum(weights, (weight, index) => weight * termOf(index));
  const [total, middle] = [sum(weights), (length - 1) / 2];
  const mean = weighted((index) => values[index]) / total;
  const slope = isDrifting
    ? weighted((index) => (index - middle) * (values[index] - mean)) / weighted((index) => (index - middle) ** 2)
    : 0;

  const size = 2 ** Math.ceil(Math.log2(PADDING * length));
  const [windowed, transformed] = [new Float64Array(size), new Float64Array(2 * size)];
  values.forEach((value, index) => (windowed[index] = weights[index] * (value - mean - slope * (index - middle))));
  new FFT(size).realTransform(transformed, windowed);
  const amplitudes = new Float64Array(size / 2).map(
    (_, index) => (2 * Math.hypot(transformed[2 * index], transformed[2 * index + 1])) / total,
  );
  return { amplitudes, stepHertz: rateHertz / size, binHertz: rateHertz / length };
}

/** The highest first. The bumps of a chaotic spectrum are none, nor is one within the window's width of 0 Hz. */
export function peaksOf(
  { amplitudes, stepHertz, binHertz }: Spectrum,
  leastAmplitude: number,
  mostCount: number,
): Peak[] {
  const summits = range(1, amplitudes.length - 1)
    .filter(
      (at) => amplitudes[at] > Math.max(leastAmplitude, amplitudes[at - 1]) && amplitudes[at] >= amplitudes[at + 1],
    )
    .map((at): Peak => {
      const [before, top, after] = [at - 1, at, at + 1].map((index) => Math.log(amplitudes[index]));
      const shift = (before - after) / (2 * (before - 2 * top + after));
      return { hertz: (at + shift) * stepHertz, amplitude: Math.exp(top - ((before - after) * shift) / 4) };
    })
    .sort((a, b) => b.amplitude - a.amplitude);
  const standsOut = ({ hertz, amplitude }: Peak) => {
    const reachHertz = Math.min(hertz, SURROUNDING_BINS * binHertz);
    const around = amplitudes.subarray((hertz - reachHertz) / stepHertz, (hertz + reachHertz) / stepHertz);
    return hertz > LOBE_BINS * binHertz && amplitude > LEAST_CLEARANCE * (median(around) ?? 0);
  };
  const higher: Peak[] = [];
  for (const summit of summits.slice(0, MOST_SUMMITS)) {
    const isLeakOf = ({ hertz, amplitude }: Peak) => {
      const bins = Math.abs(hertz - summit.hertz) / binHertz;
      return bins < 1 || summit.amplitude < (LEAST_CLEARANCE * amplitude) / (Math.PI * bins * (bins ** 2 - 1));
    };
    if (!higher.some(isLeakOf)) higher.push(summit);
  }
  return higher.filter(standsOut).slice(0, mostCount);
}
