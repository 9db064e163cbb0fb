// The runs of a sweep: every combination of its axes' values, the last axis changing fastest.
import { badInput } from '../../model/errors.js';
import type { ScenarioInput } from '../../scenario/schema.js';
import { type Axis, MOST_RUNS, type Target } from './axis.js';

/** A value for each axis. */
export type GridPoint = number[];

export function gridOf(scenario: ScenarioInput, axes: Axis[]): GridPoint[] {
  if (axes.length === 0 || axes.filter(({ values }) => values.length > 1).length > 2)
    throw badInput('give --vary once or twice with a range, such as --vary angle=5deg..90deg:5deg');
  const repeated = axes.find(({ name }, index) => axes.findIndex((other) => other.name === name) < index);
  if (repeated) throw badInput(`--vary names ${repeated.name} twice`);
  const ids = (scenario.pendulums ?? []).map(({ id }, place) => id ?? place);
  if (ids.length === 0) throw badInput('the scenario has no pendulum to sweep');
  for (const { name, owner } of axes) {
    if (typeof owner === 'number' && !ids.includes(owner))
      throw badInput(`--vary ${name}: there is no pendulum ${owner}`);
  }
  const runCount = axes.reduce((count, { values }) => count * values.length, 1);
  if (runCount > MOST_RUNS) throw badInput(`the ranges make ${runCount} runs; a sweep has at most ${MOST_RUNS}`);
  return combinationsOf(axes.map(({ values }) => values));
}

export function cornersOf(axes: Axis[]): GridPoint[] {
  return combinationsOf(axes.map(({ values }) => [values[0], values[values.length - 1]]));
}

function combinationsOf(lists: number[][]): GridPoint[] {
  return lists.reduce<GridPoint[]>(
    (points, values) => points.flatMap((point) => values.map((value) => [...point, value])),
    [[]],
  );
}

/** One pendulum's value wins over that for all. */
export function scenarioAt(scenario: ScenarioInput, targets: Target[], point: GridPoint): ScenarioInput {
  const fieldsOf = (wanted: Target['owner']) =>
    Object.fromEntries(targets.flatMap(({ field, owner }, axis) => (owner === wanted ? [[field, point[axis]]] : [])));
  const common = fieldsOf('all');
  return {
    ...scenario,
    ...fieldsOf('scenario'),
    pendulums: scenario.pendulums?.map((pendulum, place) => ({
      ...pendulum,
      ...common,
      ...fieldsOf(pendulum.id ?? place),
    })),
  };
}
