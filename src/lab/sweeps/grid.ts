// The runs of a sweep: every combination of its axes' values, the last axis changing fastest.
import { extent } from 'd3-array';
import { badInput } from '../../core/basics/errors.js';
import { missingOwnerOf, withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { type Axis, keyOf } from './parse-axis.js';
import { isScattered } from './scatter/parse-scatter.js';
import { MOST_RUNS } from './options.js';

/** A value for each axis, and after those of a scatter the number of its draw. */
export type GridPoint = number[];

export const runNumberOf = (point: GridPoint, axes: readonly unknown[]): number | undefined => point.at(axes.length);

/** Of the axes that are not scattered. Each combination is to be run `drawCount` times. */
export function gridOf(scenario: ScenarioInput, axes: Axis[], drawCount = 1): GridPoint[] {
  const varied = axes.filter((axis) => !isScattered(axis));
  if (axes.length === 0 || varied.filter(({ values }) => values.length > 1).length > 2)
    throw badInput(
      'give --vary once or twice with a range, such as --vary angle=5deg..90deg:5deg; or --scatter, for any number of fields',
    );
  const flagOf = (axis: Axis) => (isScattered(axis) ? '--scatter' : '--vary');
  for (const axis of axes) {
    const first = axes.find((other) => keyOf(other) === keyOf(axis)) ?? axis;
    if (first === axis) continue;
    const isSameFlag = flagOf(first) === flagOf(axis);
    throw badInput(
      isSameFlag ? `${flagOf(axis)} names ${axis.name} twice` : `--vary and --scatter both name ${axis.name}`,
    );
  }
  if (!scenario.pendulums?.length && !scenario.carts?.length) throw badInput('the scenario has no pendulum to sweep');
  for (const axis of axes) {
    const problem = missingOwnerOf(scenario, axis);
    if (problem) throw badInput(`${flagOf(axis)} ${axis.name}: ${problem}`);
    const rivals = axes.filter((other) => other !== axis && other.field === axis.field);
    if (isScattered(axis) && rivals.length > 0 && isOverridden(scenario, axis, rivals))
      throw badInput(
        `--scatter ${axis.name} would have no effect beside ${rivals.map(({ name }) => name).join(' and ')}`,
      );
  }
  const runCount = varied.reduce((count, { values }) => count * values.length, drawCount);
  if (runCount > MOST_RUNS) throw badInput(`the ranges make ${runCount} runs; a sweep has at most ${MOST_RUNS}`);
  return combinationsOf(varied.map(({ values }) => values));
}

/** A field of all bodies gives way to that of one, so it may be left with none. */
function isOverridden(scenario: ScenarioInput, axis: Axis, rivals: Axis[]): boolean {
  const textAt = (value: number) =>
    JSON.stringify(withValues(scenario, [axis, ...rivals], [value, ...rivals.map(() => 1)]));
  return textAt(1) === textAt(2);
}

export function cornersOf(axes: Axis[]): GridPoint[] {
  return combinationsOf(axes.map(({ values }) => [...new Set([values[0], ...(extent(values) as number[])])]));
}

function combinationsOf(lists: number[][]): GridPoint[] {
  return lists.reduce<GridPoint[]>(
    (points, values) => points.flatMap((point) => values.map((value) => [...point, value])),
    [[]],
  );
}
