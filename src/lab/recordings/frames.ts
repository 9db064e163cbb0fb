// Better times than the written ones, where those are rounded or shared by several samples.
import { max } from 'd3-array';

/** In frames: how far a time may be from its frame's, besides its rounding. */
const SLACK = 0.1;

/** Calls `visit` for each stretch of equal times, with the distance to the nearest other time. */
function forEachStamp(times: number[], visit: (start: number, end: number, gap: number) => void): void {
  for (let [start, end] = [0, 0]; start < times.length; start = end) {
    while (times[end] === times[start]) end++;
    const before = start > 0 ? times[start] - times[start - 1] : Infinity;
    visit(start, end, Math.min(before, (times.at(end) ?? Infinity) - times[start]));
  }
}

/** Samples that share a time are spaced evenly about it. So no time moves as far as the next, whatever was dropped. */
export function spreadOverStamps(times: number[]): number[] {
  const spread = [...times];
  forEachStamp(times, (start, end, gap) => {
    const count = end - start;
    // The first and the last stamp may have only some of their samples.
    const neighbour = start === 0 ? times[end] : end === times.length ? times[start - 1] : undefined;
    const places =
      neighbour === undefined ? count : Math.max(count, times.lastIndexOf(neighbour) - times.indexOf(neighbour) + 1);
    const first = start === 0 ? places - count : 0;
    for (let at = 0; at < count; at++) spread[start + at] += ((first + at + 0.5) / places - 0.5) * gap;
  });
  return spread;
}

/** The step to which each was rounded: the column has so many decimals, or so many digits. */
function roundingsOf(times: number[]): number[] {
  let [mostDigits, finestPower] = [1, Infinity];
  const powers = times.map((time) => {
    if (time === 0) return -Infinity;
    const [mantissa, power] = Math.abs(time).toExponential().split('e');
    const digits = mantissa.replace('.', '').length;
    [mostDigits, finestPower] = [Math.max(mostDigits, digits), Math.min(finestPower, Number(power) - digits + 1)];
    return Number(power);
  });
  const roundings = powers.map((power) => 10 ** Math.max(finestPower, power - mostDigits + 1));
  forEachStamp(times, (start, end, gap) => {
    if (end - start > 1 && gap < Infinity) roundings.fill(Math.max(roundings[start], gap), start, end);
  });
  return roundings;
}

/** Where between two whole frames the clock's 0 lies, by the longest stretch in which no frame is skipped. */
function phaseOf(frames: number[], reaches: number[]): number {
  let best = { count: 0, phase: 0 };
  let [start, low, high] = [0, -Infinity, Infinity];
  frames.forEach((frame, at) => {
    const [least, most] = [frame - at - reaches[at], frame - at + reaches[at]];
    if (least > high || most < low) [start, low, high] = [at, least, most];
    [low, high] = [Math.max(low, least), Math.min(high, most)];
    if (at - start >= best.count) best = { count: at - start + 1, phase: (low + high) / 2 };
  });
  const phase = best.phase - Math.round(best.phase);
  return Math.abs(phase) < SLACK / 2 ? 0 : phase;
}

/**
 * Each line's frame, from times that never fall, or else the first line that no frame suits. Beside a skipped frame a
 * rounded time may suit two, and then it is NaN.
 */
export function framesOf(times: number[], framesPerUnit: number): { frames: number[] } | { unsuitedAt: number } {
  const written = times.map((time) => time * framesPerUnit);
  const reaches = roundingsOf(times).map((rounding) => (rounding / 2) * framesPerUnit + SLACK);
  const phase = phaseOf(written, reaches);
  const earliest = written.map((frame, at) => Math.ceil(frame - phase - reaches[at]));
  const latest = written.map((frame, at) => Math.floor(frame - phase + reaches[at]));
  for (let at = 1; at < times.length; at++) earliest[at] = Math.max(earliest[at], earliest[at - 1] + 1);
  const unsuitedAt = earliest.findIndex((frame, at) => frame > latest[at]);
  if (unsuitedAt >= 0) return { unsuitedAt };
  for (let at = times.length - 2; at >= 0; at--) latest[at] = Math.min(latest[at], latest[at + 1] - 1);
  // Nothing bounds the ends from outside, so there the frames follow on from those that are sure.
  const isSure = (frame: number, at: number) => frame === latest[at];
  const [firstSure, lastSure] = [earliest.findIndex(isSure), earliest.findLastIndex(isSure)];
  const mostSkipped = max(earliest, (frame, at) => frame - at) ?? 0;
  return {
    frames: earliest.map((frame, at) => {
      if (firstSure < 0) return phase + (mostSkipped <= latest[0] ? mostSkipped + at : NaN);
      if (at < firstSure) return phase + latest[at];
      return phase + (at > lastSure || isSure(frame, at) ? frame : NaN);
    }),
  };
}
