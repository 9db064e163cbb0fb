// Whether a run of landmarks keeps a rhythm.
import { TURN_RAD } from '../../../core/basics/physics/unit-factors.js';
import type { Landmark } from '../../../core/model/swing-types.js';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';

/** The share by which like swings may differ. A normal mode that is let go from round angles has a trace of the others. */
const ALIKE = 0.03;
/** The same for a pattern, which has many more chances to match by accident. */
const SAME = 1e-3;
const MOST_PATTERN_LENGTH = 16;

export function rangeOf(landmarks: readonly Landmark[]): number {
  let [least, most] = [Infinity, -Infinity];
  for (const { angle } of landmarks) [least, most] = [Math.min(least, angle), Math.max(most, angle)];
  return Math.max(0, most - least);
}

/** Its swings are alike or, if they may, fade as friction makes them. */
export function isSmoothSwing(landmarks: readonly Landmark[], mayFade: boolean): boolean {
  const reversals = landmarks.filter(({ isReversal }) => isReversal);
  const ranges = reversals.slice(1).map(({ angle }, index) => Math.abs(angle - reversals[index].angle));
  if (ranges.length < 2 || ranges.some((range) => range > TURN_RAD)) return false;
  const periods = reversals.slice(2).map(({ time }, index) => time - reversals[index].time);
  const sides = [0, 1].map((side) => {
    const outward = Math.sign(reversals[side].angle - reversals[1 - side].angle);
    const isOnSide = (_: unknown, index: number) => index % 2 === side;
    return {
      reaches: reversals.filter(isOnSide).map(({ angle }) => outward * angle),
      sizes: [ranges[0], ...ranges].filter(isOnSide),
    };
  });
  if (!sides.every(({ reaches, sizes }) => neverRises(reaches, sizes))) {
    // Inelastic impacts even a lopsided swing out, as in a cradle: one side gains what the other loses.
    const travels = ranges.slice(1).map((range, index) => range + ranges[index]);
    const isEvening = sides.every(({ reaches, sizes }) => neverRises(reaches, sizes) || neverFalls(reaches, sizes));
    return mayFade && periods.length > 2 && isEvening && neverRises(travels, travels) && areAlike(periods);
  }
  if (sides.every(({ reaches, sizes }) => neverFalls(reaches, sizes))) return areAlike(periods);
  // Friction takes less from a smaller swing, or the same. A beat takes more and more.
  const half = (ranges.length - 1) >> 1;
  const [first, middle, last] = [ranges[0], ranges[half], ranges[2 * half]];
  return mayFade && middle - last <= first - middle + ALIKE * first && isMonotonic(periods);
}

/** It goes round and round, evenly, or ever faster, or ever slower. It may have been let go at the first landmark. */
export function isSmoothTurning(landmarks: readonly Landmark[]): boolean {
  const passes = landmarks.slice(landmarks[0].isReversal ? 1 : 0);
  if (passes.some(({ isReversal }) => isReversal)) return false;
  return isMonotonic(
    passes
      .slice(1)
      .map(({ time, angle }, index) => (time - passes[index].time) / Math.abs(angle - passes[index].angle)),
  );
}

/** The fewest landmarks after which they all come again, at least twice over. */
export function lengthOfPattern(landmarks: readonly Landmark[]): number | undefined {
  const sizeRad = Math.min(TURN_RAD, rangeOf(landmarks));
  for (let length = 1; length <= MOST_PATTERN_LENGTH && 2 * length < landmarks.length; length++) {
    const period = landmarks[length].time - landmarks[0].time;
    const comesAgain = ({ time, angle, isReversal }: Landmark, index: number): boolean =>
      isReversal === landmarks[index].isReversal &&
      Math.abs(time - landmarks[index].time - period) < (SAME * period) / length &&
      Math.abs(wrappedAngle(angle - landmarks[index].angle)) < SAME * sizeRad;
    if (landmarks.slice(length).every(comesAgain)) return length;
  }
  return undefined;
}

/** None is above any before it by more than a share of its size. */
function neverRises(values: readonly number[], sizes: readonly number[]): boolean {
  let least = Infinity;
  return values.every((value, index) => value <= (least = Math.min(least, value)) + ALIKE * sizes[index]);
}

function neverFalls(values: readonly number[], sizes: readonly number[]): boolean {
  return neverRises(
    values.map((value) => -value),
    sizes,
  );
}

function areAlike(values: readonly number[]): boolean {
  return neverRises(values, values) && neverFalls(values, values);
}

function isMonotonic(values: readonly number[]): boolean {
  return neverRises(values, values) || neverFalls(values, values);
}
