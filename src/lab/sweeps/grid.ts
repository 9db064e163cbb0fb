// The runs of a sweep: every combination of its axes' values, the last axis changing fastest.
import { extent } from 'd3-array';
import { badInput } from '../../core/basics/errors.js';
import { missingOwnerOf } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { type Axis, MOST_RUNS } from './parse-axis.js';
import type { Shard } from './options.js';

/** A value for each axis. */
export type GridPoint = number[];

export function gridOf(scenario: ScenarioInput, axes: Axis[]): GridPoint[] {
  if (axes.length === 0 || axes.filter(({ values }) => values.length > 1).length > 2)
    throw badInput('give --vary once or twice with a range, such as --vary angle=5deg..90deg:5deg');
  const keys = axes.map(({ owner, field, name }) => (owner === 'parameters' ? field : name));
  const repeated = axes.find((_, index) => keys.indexOf(keys[index]) < index);
  if (repeated) throw badInput(`--vary names ${repeated.name} twice`);
  if (!scenario.pendulums?.length && !scenario.carts?.length) throw badInput('the scenario has no pendulum to sweep');
  for (const axis of axes) {
    const problem = missingOwnerOf(scenario, axis);
    if (problem) throw badInput(`--vary ${axis.name}: ${problem}`);
  }
  const runCount = axes.reduce((count, { values }) => count * values.length, 1);
  if (runCount > MOST_RUNS) throw badInput(`the ranges make ${runCount} runs; a sweep has at most ${MOST_RUNS}`);
  return combinationsOf(axes.map(({ values }) => values));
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

/** One of so many stretches of the grid, which follow each other and differ by a run at most. */
export function shardOf(points: GridPoint[], { part, partCount }: Shard): GridPoint[] {
  const startOf = (index: number) => Math.floor((index * points.length) / partCount);
  return points.slice(startOf(part - 1), startOf(part));
}
