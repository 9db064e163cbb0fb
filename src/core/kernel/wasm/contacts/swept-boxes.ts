// The boxes that two bodies sweep in their legs, along the broad phase's axis and across it.
'use lanes';
import { HELD_CM } from '../../../collision/tolerances.js';
import { cos, endCos, endSin, extent, length, pivotX, pivotY, sin } from '../columns.js';
import { crossHigh, crossLow, Doubles, high, low } from '../columns.js';
import { secondsOfLegs, topAccelerations } from '../flight/pair-legs.js';
import { both, setBoth } from '../two-lane-helpers.js';

export function boundLonePendulums(a: i32, b: i32, isAlongX: bool): void {
  const lengths = both(length, a, b);
  const seconds = secondsOfLegs(a, b);
  const sines = both(sin, a, b);
  const cosines = both(cos, a, b);
  const halfRunX = seconds > 0 ? 0.5 * lengths * (both(endSin, a, b) - sines) : 0;
  const halfRunY = seconds > 0 ? 0.5 * lengths * (cosines - both(endCos, a, b)) : 0;
  // A path with acceleration at most A strays at most A·t²/8 from its chord.
  const stray = 0.125 * topAccelerations(a, b) * seconds * seconds;
  const marginCm = both(extent, a, b) + lengths * (stray < 2 ? stray : 2) + HELD_CM;
  const x = both(pivotX, a, b) + lengths * sines + halfRunX;
  const y = both(pivotY, a, b) - lengths * cosines + halfRunY;
  setBoxes(a, b, isAlongX, x, y, Math.abs(halfRunX) + marginCm, Math.abs(halfRunY) + marginCm);
}

export function setBoxes(
  a: i32,
  b: i32,
  isAlongX: bool,
  x: number,
  y: number,
  halfWidth: number,
  halfHeight: number,
): void {
  setSpans(a, b, select(low, crossLow, isAlongX), select(high, crossHigh, isAlongX), x, halfWidth);
  setSpans(a, b, select(crossLow, low, isAlongX), select(crossHigh, high, isAlongX), y, halfHeight);
}

function setSpans(a: i32, b: i32, from: Doubles, to: Doubles, middle: number, reach: number): void {
  setBoth(from, a, b, middle - reach);
  setBoth(to, a, b, middle + reach);
}
