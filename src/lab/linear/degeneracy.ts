// At a fold or a critical gain, a stiffness passes through 0. Rounding leaves a little of it, both in the slopes and in
// where the equilibrium is found, and that would show as a slow swing.
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { Newton } from './newton.js';
import type { Plant, Slopes } from './plant.js';

/** rad or m: how far aside the slopes are looked at. */
const ASIDE = 1e-3;
/** Shares of the terms that make up a rate. */
const [RATE_ROUNDING, SLOPE_ROUNDING] = [1e-15, 1e-14];
/** A stiffness above the first is sure. One that changes by less than the second is the same all along. */
const [SURE_SHARE, FLAT_SHARE] = [1e-5, 1e-12];

export interface Cleared {
  byState: number[][];
  /** Whether a stiffness is 0 just here. A free cart's is 0 everywhere. */
  isDegenerate: boolean;
}

/** The slopes, without each stiffness that rounding cannot tell from 0. */
export function clearedOfRounding(plant: Plant, state: number[], slopes: Slopes, isEquilibrium: boolean): Cleared {
  const newton = new Newton(plant);
  const { equations, unknowns } = newton;
  if (unknowns.length === 0) return { byState: slopes.byState, isDegenerate: false };
  const stiffnessIn = ({ byState }: Slopes) => new Matrix(byState).selection(equations, unknowns);
  const here = stiffnessIn(slopes);
  const changeAlong = (way: number[], length: number) =>
    stiffnessIn(plant.slopesIfAnyAt(newton.moved(state, way, length)) ?? slopes).sub(here);
  // Terms that cancel here show their size in how fast the slopes change.
  const bends = changeAlong(
    unknowns.map((_, at) => Math.cos(at)),
    ASIDE,
  ).div(ASIDE);
  const sizes = equations.map((_, row) => Math.max(1, ...[...here.getRow(row), ...bends.getRow(row)].map(Math.abs)));
  const svd = new SingularValueDecomposition(here.clone().divColumnVector(sizes));
  const cleared = here.clone();
  let isDegenerate = false;
  for (const [at, stiffness] of svd.diagonal.entries()) {
    if (stiffness > SURE_SHARE) continue;
    const [push, way] = [svd.leftSingularVectors.getColumnVector(at), svd.rightSingularVectors.getColumnVector(at)];
    const shareOf = (rates: Matrix) => rates.divColumnVector(sizes).dot(push);
    const [ahead, behind] = [ASIDE, -ASIDE].map((length) => shareOf(changeAlong(way.to1DArray(), length).mmul(way)));
    if (Math.max(Math.abs(ahead), Math.abs(behind)) <= FLAT_SHARE) continue;
    const rate = Math.abs(shareOf(Matrix.columnVector(equations.map((row) => slopes.rates[row]))));
    if (stiffness > SLOPE_ROUNDING + (isEquilibrium ? doubtOf(ahead, behind, rate + RATE_ROUNDING) : 0)) continue;
    cleared.sub(push.mmul(way.transpose()).mul(stiffness).mulColumnVector(sizes));
    isDegenerate = true;
  }
  const byState = slopes.byState.map((row) => [...row]);
  equations.forEach((row, at) =>
    unknowns.forEach((column, place) => {
      const slope = cleared.get(at, place);
      byState[row][column] = Math.abs(slope) <= SLOPE_ROUNDING * sizes[at] ? 0 : slope;
    }),
  );
  return { byState, isDegenerate };
}

/** The stiffness that a double or a triple root can seem to have, where the rate is still that small. */
function doubtOf(changeAhead: number, changeBehind: number, rate: number): number {
  const slope = Math.abs(changeAhead - changeBehind) / (2 * ASIDE);
  const curvature = Math.abs(changeAhead + changeBehind) / ASIDE ** 2;
  return 2 * (Math.sqrt(slope * rate) + Math.cbrt(curvature * rate ** 2));
}

/** Newton's method stops short of a multiple root. This goes on to 0 or a right angle, if it is rest all the way. */
export function squaredUp(plant: Plant, state: number[]): number[] {
  const newton = new Newton(plant);
  const square = state.map((value, at) => {
    const unit = plant.variables[at].field === 'angle' ? Math.PI / 2 : 1;
    const neat = unit * Math.round(value / unit) + 0;
    return newton.unknowns.includes(at) && value !== plant.start[at] && Math.abs(neat - value) < ASIDE ? neat : value;
  });
  const halfway = state.map((value, at) => (value + square[at]) / 2);
  return newton.staysAt(square) && newton.staysAt(halfway) ? square : state;
}
