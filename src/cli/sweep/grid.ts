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
  if (ids.length === 0 && !scenario.carts?.length) throw badInput('the scenario has no pendulum to sweep');
  for (const { name, owner, partId } of axes) {
    if (owner === 'cart' || owner === 'spring') {
      const partIds = (scenario[`${owner}s`] ?? []).map((part, place) => partIdOf(owner, part, place));
      if (partId === undefined ? partIds.length === 0 : !partIds.includes(partId))
        throw badInput(
          `--vary ${name}: there is no ${owner}${partId === undefined ? '' : ` ${JSON.stringify(partId)}`}`,
        );
    }
    if (owner === 'all' && ids.length === 0) throw badInput(`--vary ${name}: there is no pendulum`);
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

function partIdOf(noun: 'cart' | 'spring', { id }: { id?: string }, place: number): string {
  return id ?? `${noun}-${place}`;
}

function combinationsOf(lists: number[][]): GridPoint[] {
  return lists.reduce<GridPoint[]>(
    (points, values) => points.flatMap((point) => values.map((value) => [...point, value])),
    [[]],
  );
}

/** The value for one wins over that for all. */
export function scenarioAt(scenario: ScenarioInput, targets: Target[], point: GridPoint): ScenarioInput {
  const fieldsOf = (wanted: Target['owner'], wantedId?: string) =>
    Object.fromEntries(
      targets.flatMap(({ field, owner, partId }, axis) =>
        owner === wanted && partId === wantedId ? [[field, point[axis]]] : [],
      ),
    );
  const varied = <Part extends { id?: string }>(noun: 'cart' | 'spring', parts: Part[] | undefined) =>
    parts?.map((part, place) => ({ ...part, ...fieldsOf(noun), ...fieldsOf(noun, partIdOf(noun, part, place)) }));
  const common = fieldsOf('all');
  return {
    ...scenario,
    ...fieldsOf('scenario'),
    carts: varied('cart', scenario.carts),
    springs: varied('spring', scenario.springs),
    pendulums: scenario.pendulums?.map((pendulum, place) => ({
      ...pendulum,
      ...common,
      ...fieldsOf(pendulum.id ?? place),
    })),
  };
}
