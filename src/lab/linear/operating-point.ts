// One mechanism's model: where it is taken, and which of its variables are states.
import { Matrix } from 'ml-matrix';
import { describeBody } from '../../core/model/control-loop-types.js';
import { clearedOfRounding, squaredUp } from './degeneracy.js';
import { nearestEquilibrium } from './equilibrium.js';
import type { Block } from './modes.js';
import { briefly, isPosition, isSpeed, SI_UNITS } from './names.js';
import { isNoRate } from './newton.js';
import type { Plant, Slopes, Variable } from './plant.js';

/** Of the largest slope in its row. */
const SAME_SLOPE_SHARE = 1e-9;

export interface OperatingPoint extends Block {
  /** By name, of every variable. */
  values: Record<string, number>;
  rates: Record<string, number>;
  isEquilibrium: boolean;
  /** At a fold or a critical gain. */
  isDegenerate: boolean;
  warnings: string[];
}

export function operatingPointOf(plant: Plant, isAtStart: boolean): OperatingPoint {
  if (isAtStart) return pointAt(plant, [...plant.start], []);
  const { state, warnings } = nearestEquilibrium(plant);
  const all = [...warnings, ...droppedSpeedsOf(plant, state)];
  const point = pointAt(plant, state, all);
  return point.isDegenerate ? pointAt(plant, squaredUp(plant, state), all) : point;
}

function pointAt(plant: Plant, state: number[], warnings: string[]): OperatingPoint {
  const { variables, inputs } = plant;
  const slopes = plant.slopesAt(state);
  const isSlack = ({ body }: Variable) =>
    plant
      .where((other) => other.kind === 'string' && other.body === body)
      .some((at) => state[at] !== 0 || !isNoRate(slopes, state, at));
  const isDriven = ({ body }: Variable) =>
    inputs.some((each) => each.body === body && (typeof body === 'string' || each.input === 'hoistAcceleration'));
  const kept = plant.where((each) => each.kind === 'free' || (each.kind === 'string' ? isSlack : isDriven)(each));
  const isEquilibrium = kept.every((at) => variables[at].kind === 'prescribed' || isNoRate(slopes, state, at));
  const { byState, isDegenerate } = clearedOfRounding(plant, state, slopes, isEquilibrium);
  const byName = (numbers: number[]) => Object.fromEntries(variables.map(({ name }, at) => [name, numbers[at] + 0]));
  return {
    states: kept.map((at) => variables[at].name),
    inputs: inputs.map(({ name }) => name),
    a: new Matrix(byState).selection(kept, kept),
    b: new Matrix(slopes.byInput).selection(kept, [...inputs.keys()]),
    values: byName(state),
    rates: byName(slopes.rates),
    isEquilibrium,
    isDegenerate,
    warnings: [
      ...warnings,
      ...prescribedMotionsOf(plant, state, slopes),
      ...plant
        .kinksAt(state)
        .map((name) => `${name} has a kink or a jump just here, which the model's one slope cannot show`),
    ],
  };
}

/** A free arm's spin always matters. A free cart's speed does only if the slopes hang on it, as with a formula's drag. */
function droppedSpeedsOf(plant: Plant, rest: number[]): string[] {
  const changesSlopes = (at: number) => {
    const moving = plant.slopesIfAnyAt(rest.with(at, plant.start[at]));
    if (!moving) return true;
    return plant.slopesAt(rest).byState.some((slopes, row) => {
      const most = SAME_SLOPE_SHARE * Math.max(1, ...slopes.map(Math.abs));
      return slopes.some((slope, column) => Math.abs(slope - moving.byState[row][column]) > most);
    });
  };
  return plant
    .where(
      ({ kind, body, name }, at) =>
        kind === 'free' && typeof body === 'string' && isSpeed(name) && plant.start[at] !== 0,
    )
    .flatMap((at) => {
      const { name, field } = plant.variables[at];
      return field === 'angularVelocity' || changesSlopes(at)
        ? `${name} starts at ${briefly(plant.start[at])} ${SI_UNITS[field]}, but the model is about rest, and does not hold at that speed; a servo would keep its speed`
        : [];
    });
}

function prescribedMotionsOf(plant: Plant, state: number[], { rates, byState }: Slopes): string[] {
  const free = plant.where(({ kind }) => kind === 'free');
  return plant
    .where(({ kind, name }) => kind === 'prescribed' && isPosition(name))
    .flatMap((at) => {
      const { body, field } = plant.variables[at];
      const speed = plant.variables[at + 1];
      const motions = [
        ...(state[at + 1] === 0 ? [] : [`${speed.name} is ${briefly(state[at + 1])} ${SI_UNITS[speed.field]}`]),
        ...(rates[at + 1] === 0
          ? []
          : [`${speed.name} gains ${briefly(rates[at + 1])} ${SI_UNITS[speed.field]} each second`]),
      ];
      if (motions.length === 0) return [];
      // The slopes hang on a rope's length and on an arm's spin, even where the rates do not.
      const changes =
        field === 'length' || (field === 'angle' && rates[at + 1] !== 0) || free.some((row) => byState[row][at] !== 0);
      return changes
        ? `${motions.join(', and ')}, so the model changes with time, and is that of the first instant`
        : `${motions.join(', and ')}: the model is relative to that motion of ${describeBody(body)}`;
    });
}
