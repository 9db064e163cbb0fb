// The equilibrium nearest the start. Newton's method finds one, but not always that, so it is given several guesses.
// Servos and hoists keep their motion, and the rest is at rest beside them.
import { refusal } from '../../core/basics/errors.js';
import { wrappedAngle } from '../../core/basics/physics/vector.js';
import { describeBody } from '../../core/model/control-loop-types.js';
import { briefly, isPosition, isSpeed } from './names.js';
import { isNoRate, Newton } from './newton.js';
import type { Plant } from './plant.js';

/** rad or m. Of two that are as near as this, the one found first is kept: from 90°, the one that hangs. */
const AS_NEAR = 1e-6;
/** With more pendulums, there are too many ways to stand them up or to lean them. */
const MOST_COMBINED = 5;
/** An elastic string has no slope until it pulls. */
const LEAST_STRETCH_M = 1e-6;
const NO_REST = 'there is none under a steady force on a free cart or arm, or more torque than gravity can hold';

export interface Rest {
  state: number[];
  warnings: string[];
}

export function nearestEquilibrium(plant: Plant): Rest {
  const newton = new Newton(plant);
  const start = plant.variables.map(({ kind, name }, at) =>
    kind === 'string' || (kind === 'free' && isSpeed(name)) ? 0 : plant.start[at],
  );
  const positions = plant.where(({ name }) => isPosition(name));
  const angles = plant.where(({ body, field }) => typeof body === 'number' && field === 'angle');
  const distanceOf = (state?: number[]) =>
    state ? Math.hypot(...positions.map((at) => state[at] - start[at])) : Infinity;
  const nearer = (kept?: number[], other?: number[]) => (distanceOf(other) < distanceOf(kept) - AS_NEAR ? other : kept);
  const found: { best?: number[]; pushed?: number[] } = {};

  const tryFrom = (guess: number[]): void => {
    let state = newton.solve(guess);
    if (!state) return;
    const unwound = state.map((value, at) =>
      angles.includes(at) ? start[at] + wrappedAngle(value - start[at]) : value,
    );
    if (nearer(state, unwound) === unwound) state = nearer(state, newton.solve(unwound)) ?? state;
    const slid = newton.slidToward(state, start);
    if (nearer(state, slid) === slid) state = nearer(newton.solve(slid), state) ?? state;
    if (pushingStringsAt(plant, state).length > 0) found.pushed = nearer(found.pushed, state);
    else found.best = nearer(found.best, state);
  };

  for (const guess of uprightAndHanging(plant, start, angles)) if (distanceOf(found.best) > 0) tryFrom(guess);
  const reach = Math.min(distanceOf(found.best), Math.PI / 2);
  if (reach > AS_NEAR && angles.length <= MOST_COMBINED)
    for (const at of plant.where(({ kind, field }) => kind === 'free' && field === 'angle'))
      for (const share of [0.5, -0.5, 1, -1]) tryFrom(start.with(at, start[at] + share * reach));

  const { best, pushed } = found;
  const pushing = pushed && nearer(best, pushed) === pushed && describePushing(plant, pushed, angles);
  if (!best)
    throw refusal(
      `no equilibrium was found for the mechanism of ${describeBody(plant.variables[0].body)}: ${pushing || NO_REST}. To linearise about the start as it is, give --at-start`,
    );
  return { state: best, warnings: pushing ? [`a nearer balance is no equilibrium: ${pushing}`] : [] };
}

/** The start, and the ways in which its pendulums can hang and stand. */
function uprightAndHanging(plant: Plant, start: number[], angles: number[]): number[][] {
  const stretches = plant.where(({ kind, field }) => kind === 'free' && field === 'stretch');
  const taut = start.map((value, at) => (stretches.includes(at) ? Math.max(value, LEAST_STRETCH_M) : value));
  const placed = (place: (angle: number, order: number) => number) =>
    taut.map((value, at) => (angles.includes(at) ? place(value, angles.indexOf(at)) : value));
  const hanging = (angle: number) => 2 * Math.PI * Math.round(angle / (2 * Math.PI));
  const upright = (angle: number) => hanging(angle - Math.PI) + Math.PI;
  const nearest = placed((angle) => (Math.cos(angle) > -AS_NEAR ? hanging : upright)(angle));
  const count = angles.length <= MOST_COMBINED ? 2 ** angles.length : 1;
  const ways = Array.from({ length: count }, (_, bits) =>
    placed((angle, order) => ((bits >> order) & 1 ? upright : hanging)(angle)),
  );
  // A controller at its limit has no slope to follow, and most hold their cart at 0.
  const carts = plant.where(({ kind, body }) => kind === 'free' && typeof body === 'string');
  const centred = nearest.map((value, at) => (carts.includes(at) ? 0 : value));
  return [nearest, start, ...ways, ...(carts.length > 0 ? [centred] : [])];
}

/** The places of the rates by which they would go slack. */
function pushingStringsAt(plant: Plant, state: number[]): number[] {
  const rows = plant.where(({ kind, name }) => kind === 'string' && isSpeed(name));
  const slopes = rows.length > 0 && plant.slopesAt(state);
  return rows.filter((row) => slopes && !isNoRate(slopes, state, row));
}

function describePushing(plant: Plant, state: number[], angles: number[]): string {
  const { body } = plant.variables[pushingStringsAt(plant, state)[0]];
  const angle = state[angles.find((at) => plant.variables[at].body === body) ?? NaN];
  return `at an angle of ${briefly(angle)} rad, the string of ${describeBody(body)} would have to push`;
}
