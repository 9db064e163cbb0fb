// What a trace shows by itself, with no model.
import { bisectLeft, bisectRight, extent, max, mean, median, range } from 'd3-array';
import FFT from 'fft.js';
import type { Channel } from '../../recordings/recording.js';

type Series = Pick<Channel, 'times' | 'values'>;

const MOST_SPECTRUM_POINTS = 2 ** 12;
const PADDING = 4;
const MEDIAN_POINTS = 2000;
/** An accelerometer's mean sinks as the swing dies, which must not pass for a slow swing. Fewer cycles count for less. */
const CYCLES_BEYOND_DRIFT = 10;
/** In usual steps of time. */
const LEAST_GAP = 2.5;
/** Enough to tell two readings of a recording apart. */
const EXCERPT = { periods: 60, points: 5000 };

const unevenShareOf = (index: number): number => (index * 0.618033988749895) % 1;

export const endTimeOf = (channels: readonly Series[]): number =>
  Math.max(...channels.map(({ times }) => times[times.length - 1]));

export function within<Each extends Channel>(channel: Each, fromTime: number, toTime: number): Each {
  const { times, values, lines } = channel;
  const [start, end] = [bisectLeft(times, fromTime), bisectRight(times, toTime)];
  if (end - start === times.length) return channel;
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
  return share >= 1 ? channel : keeping(channel, (index) => unevenShareOf(index) < share);
}

export function keeping<Each extends Channel>(channel: Each, isKeptAt: (index: number) => boolean): Each {
  const isKept = (_: number, index: number) => isKeptAt(index);
  const { times, values, lines } = channel;
  return { ...channel, times: times.filter(isKept), values: values.filter(isKept), lines: lines.filter(isKept) };
}

/** The channels themselves, unless they are long. */
export function excerptOf<Each extends Channel>(channels: Each[], periodSeconds: number): Each[] {
  if (channels.every(({ times }) => times.length <= EXCERPT.points)) return channels;
  return channels.map((channel) => {
    const endTime = Math.max(EXCERPT.periods * periodSeconds, channel.times.at(EXCERPT.points) ?? Infinity);
    return thinned(within(channel, 0, endTime), EXCERPT.points);
  });
}

/** Enough indices for a median, from 1, picked unevenly so that they cannot keep step with the swing. */
export const sampleOf = ({ length }: ArrayLike<number>): number[] =>
  length <= MEDIAN_POINTS
    ? range(1, length)
    : range(MEDIAN_POINTS).map((index) => 1 + Math.floor((length - 1) * unevenShareOf(index)));

/** The indices that follow them. */
export function gapsIn(times: Channel['times']): Set<number> {
  const usualStep = median(sampleOf(times), (at) => times[at] - times[at - 1] || undefined) ?? 0;
  const gaps = new Set<number>();
  for (let at = 1; at < times.length; at++) if (times[at] - times[at - 1] > LEAST_GAP * usualStep) gaps.add(at);
  return gaps;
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
  const isAcceleration = channel.kind === 'acceleration';
  const weightAt = (bin: number) => (isAcceleration ? Math.min(bin, CYCLES_BEYOND_DRIFT * PADDING) ** 2 : 1);
  const powerAt = (bin: number) => weightAt(bin) * (spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2);
  let strongest = PADDING - 1;
  for (let bin = PADDING; bin < even.length / 2; bin++) if (powerAt(bin) > powerAt(strongest)) strongest = bin;
  // The string pulls hardest at the bottom, which a swing passes twice.
  return ((isAcceleration ? 2 : 1) * even.length * stepSeconds) / strongest;
}

/** The part of a swing's values that has twice its frequency: amplitude·cos(phase + 2·ω·(time − fromTime)). */
export function secondHarmonicOf(channel: Channel, fromTime: number, periodSeconds: number) {
  const swing = within(channel, fromTime, fromTime + periodSeconds);
  const middle = middleOf(swing);
  const sizeAlong = (wave: (rad: number) => number) =>
    2 *
    (mean(
      swing.times,
      (time, at) => (swing.values[at] - middle) * wave((4 * Math.PI * (time - fromTime)) / periodSeconds),
    ) ?? 0);
  const [cos, sin] = [Math.cos, Math.sin].map(sizeAlong);
  return { amplitude: Math.hypot(cos, sin), phase: Math.atan2(-sin, cos) };
}

/** An accelerometer reads a steady value whether it hangs or is held aside, so only its ripple tells of a swing. */
function rippleStartOf(channel: Channel, periodSeconds: number): number | undefined {
  const starts = range(channel.times[0], endTimeOf([channel]) - periodSeconds, periodSeconds / 2);
  const amplitudes = starts.map((time) => secondHarmonicOf(channel, time, periodSeconds).amplitude);
  const least = 0.75 * (max(amplitudes) ?? 0);
  const first = amplitudes.findIndex((amplitude) => amplitude >= least);
  return first > 0 ? starts.at(first + 1) : undefined;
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
  if (channel.kind === 'acceleration') return rippleStartOf(channel, periodSeconds);
  const middle = median(sampleOf(values), (at) => values[at]) ?? 0;
  // Each is the middle one of three, since a single wild value is not a swing.
  const sizes = new Float64Array(values.length);
  values.forEach((value, index) => {
    const before = values[Math.max(0, index - 1)];
    const after = values[Math.min(values.length - 1, index + 1)];
    sizes[index] = Math.abs(Math.max(Math.min(before, value), Math.min(Math.max(before, value), after)) - middle);
  });
  const widest = sizes.reduce((most, size) => Math.max(most, size));
  const out = sizes.findIndex((size) => size >= 0.75 * widest);
  const back = sizes.findIndex((size, index) => index > out && size < 0.6 * widest);
  // It may have swung there and back in a gap.
  const gaps = [...gapsIn(times)];
  const secondsUnbroken = (from: number, to: number) => {
    const starts = [from, ...gaps.filter((at) => at > from && at <= to)];
    return max(starts, (start, index) => times[(starts.at(index + 1) ?? to + 1) - 1] - times[start]) ?? 0;
  };
  const wasStill = secondsUnbroken(0, out) > 0.5 * periodSeconds;
  const wasHeld = secondsUnbroken(out, back) > 0.36 * periodSeconds;
  return back > 0 && (wasStill || wasHeld) ? times[back] : undefined;
}
