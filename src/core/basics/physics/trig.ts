// JavaScript does not fix the bits of Math.sin and Math.cos, so results would differ between engines and releases.
// The kernel is compiled from this file too.
'use lanes';

export interface Angle {
  angle: number;
  sin: number;
  cos: number;
}

// π/2 in three parts. The first two have 33 bits, so their multiples are exact up to a million quarter turns.
const HALF_PI_HIGH = 1.5707963267341256;
const HALF_PI_MIDDLE = 6.077100506303966e-11;
const HALF_PI_LOW = 2.0222662487959506e-21;

/**
 * Fills in the angle's sine and cosine, within 2.3e-16 of the true values. The sine is exactly odd and the cosine
 * exactly even, so mirror images agree.
 */
export function sinCos<Turn extends Angle>(turn: Turn): Turn {
  if (Math.abs(turn.angle) < Math.PI / 4) return sinCosNearZero(turn.angle, turn);
  return sinCosByQuarters(turn);
}

/** Near zero it gives the bits of the series alone. */
function sinCosByQuarters<Turn extends Angle>(turn: Turn): Turn {
  const size = Math.abs(turn.angle);
  const quarters = size < Math.PI / 4 ? 0 : Math.floor(size * (2 / Math.PI) + 0.5);
  sinCosNearZero(size - quarters * HALF_PI_HIGH - quarters * HALF_PI_MIDDLE - quarters * HALF_PI_LOW, turn);
  const sin = turn.sin;
  const cos = turn.cos;
  const quadrant = quarters - 4 * Math.floor(quarters * (1 / 4));
  const isTurned = quadrant === 1 || quadrant === 3;
  const sign = quadrant < 2 ? 1 : -1;
  turn.sin = (turn.angle < 0 ? -sign : sign) * (isTurned ? cos : sin);
  turn.cos = sign * (isTurned ? -sin : cos);
  return turn;
}

/** The Taylor series. At |x| ≤ π/4 the first term left out is below 3e-18. */
function sinCosNearZero<Turn extends Angle>(x: number, out: Turn): Turn {
  const z = x * x;
  const zz = z * z;
  const sinHigh =
    1 / 362880 - z * (1 / 39916800) + zz * (1 / 6227020800 - z * (1 / 1307674368000) + zz * (1 / 355687428096000));
  const cosHigh =
    1 / 40320 - z * (1 / 3628800) + zz * (1 / 479001600 - z * (1 / 87178291200) + zz * (1 / 20922789888000));
  out.sin = x + x * z * (-1 / 6 + z * (1 / 120) + zz * (-1 / 5040 + z * sinHigh));
  out.cos = 1 + z * (-1 / 2 + z * (1 / 24) + zz * (-1 / 720 + z * cosHigh));
  return out;
}
