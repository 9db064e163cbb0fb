// What a trace shows by itself, with no model.
import { bisectLeft, bisectRight, extent, mean, median } from 'd3-array';
import FFT from 'fft.js';
import type { Channel } from '../../recordings/recording.js';

type Series = Pick<Channel, 'times' | 'values'>;

const MOST_SPECTRUM_POINTS = 2 ** 12;
const PADDING = 4;

export function within<Each extends Channel>(channel: Each, fromTime: number, toTime: number): Each {
  const { times, values, lines } = channel;
  const [start, end] = [bisectLeft(times, fromTime), bisectRight(times, toTime)];
  return {
    ...channel,
    times: times.slice(start, end),
    values: values.slice(start, end),
    lines: lines.slice(start, end),
  };
}

/** Picked unevenly, so that they cannot keep step with the swing. */
export function thinned<Each extends Channel>(channel: Each, count: number): Each {
  const share = count / channel.times.length;
  if (share >= 1) return channel;
  const isKept = (_: number, index: number) => (index * 0.618033988749895) % 1 < share;
  const { times, values, lines } = channel;
  return { ...channel, times: times.filter(isKept), values: values.filter(isKept), lines: lines.filter(isKept) };
}

export const middleOf = ({ values }: Series): number => mean(values) ?? 0;

function goesOverTheTop({ kind, values }: Channel): boolean {
  const [least = 0, most = 0] = extent(values);
  return kind === 'angle' && most - least > 2 * Math.PI;
}

/** s: that of the strongest swing in it, of which it holds one at least. */
export function dominantPeriodOf(channel: Channel): number {
  const { times } = channel;
  const values = goesOverTheTop(channel) ? channel.values.map(Math.sin) : channel.values;
  const count = Math.min(MOST_SPECTRUM_POINTS, 2 ** Math.ceil(Math.log2(times.length)));
  const stepSeconds = (times[times.length - 1] - times[0]) / Math.max(count - 1, times.length / 4);
  const middle = middleOf({ times, values });
  const even = new Array<number>(PADDING * count).fill(0);
  for (let index = 0; index < count; index++) {
    const time = times[0] + index * stepSeconds;
    const after = Math.max(1, Math.min(times.length - 1, bisectRight(times, time)));
    const share = (time - times[after - 1]) / (times[after] - times[after - 1] || 1);
    even[index] = values[after - 1] + share * (values[after] - values[after - 1]) - middle;
  }
  const transform = new FFT(even.length);
  const spectrum = transform.createComplexArray() as number[];
  transform.realTransform(spectrum, even);
  const powerAt = (bin: number) => spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;
  let strongest = PADDING - 1;
  for (let bin = PADDING; bin < even.length / 2; bin++) if (powerAt(bin) > powerAt(strongest)) strongest = bin;
  return (even.length * stepSeconds) / strongest;
}

/** Its value, from `zero`, and its rate at time 0: those of the sinusoid that follows its first third of a swing. */
export function beginningOf(channel: Channel, zero: number, periodSeconds: number): [value: number, rate: number] {
  const { times, values } = channel;
  // A turn is like no sinusoid, so a straight line will have to do.
  if (goesOverTheTop(channel)) return [values[0] - zero, (values[2] - values[0]) / (times[2] - times[0] || 1)];
  const frequency = (2 * Math.PI) / periodSeconds;
  const count = Math.max(4, bisectRight(times, times[0] + periodSeconds / 3));
  let [cc, cs, ss, cv, sv] = [0, 0, 0, 0, 0];
  for (let index = 0; index < Math.min(count, times.length); index++) {
    const [cos, sin, value] = [
      Math.cos(frequency * times[index]),
      Math.sin(frequency * times[index]),
      values[index] - zero,
    ];
    [cc, cs, ss, cv, sv] = [cc + cos * cos, cs + cos * sin, ss + sin * sin, cv + cos * value, sv + sin * value];
  }
  const determinant = cc * ss - cs * cs || 1;
  return [(cv * ss - sv * cs) / determinant, (frequency * (sv * cc - cv * cs)) / determinant];
}

/** s. A free swing is widest at first. If this one is not, or dwells there, it lay still or was held until about then. */
export function releaseTimeOf(channel: Channel): number | undefined {
  if (goesOverTheTop(channel)) return undefined;
  const { times, values } = channel;
  const periodSeconds = dominantPeriodOf(channel);
  const middle = median(values) ?? 0;
  // Each is the middle one of three, since a single wild value is not a swing.
  const sizes = values.map((value, index) => {
    const [before = value, after = value] = [values[index - 1], values[index + 1]] as (number | undefined)[];
    return Math.abs(Math.max(Math.min(before, value), Math.min(Math.max(before, value), after)) - middle);
  });
  const widest = sizes.reduce((most, size) => Math.max(most, size));
  const out = sizes.findIndex((size) => size >= 0.75 * widest);
  const back = sizes.findIndex((size, index) => index > out && size < 0.6 * widest);
  const wasStill = times[out] - times[0] > 0.5 * periodSeconds;
  const wasHeld = times[back] - times[out] > 0.36 * periodSeconds;
  return back > 0 && (wasStill || wasHeld) ? times[back] : undefined;
}
