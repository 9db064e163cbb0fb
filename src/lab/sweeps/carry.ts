// A sweep up its range and down again, in which each run starts from the state in which the last ended.
import { badInput } from '../../core/basics/errors.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { leavesOfForce } from '../../core/model/force.js';
import { partIdsIn, pendulumIdsIn } from '../../core/scenario/parse-field-path.js';
import { wavesIn } from '../measures/group-by-drive-frequency.js';
import { driveFrequencyOf } from '../measures/judging/common-drive-frequency.js';
import { LocalEngine } from '../runs/in-process-engine.js';
import type { EngineState } from '../../core/model/state-types.js';
import type { GridPoint } from './grid.js';
import type { Axis } from './parse-axis.js';

export type Direction = 'up' | 'down';
export type CarriedState = Pick<EngineState, 'pendulums' | 'carts'>;

const STATE_FIELDS = [
  'angle',
  'angularVelocity',
  'position',
  'velocity',
  'stretch',
  'stretchVelocity',
  'current',
] as const;
const ROUNDING_CYCLES = 1e-9;

export const isOfStart = (axis: Axis): boolean => STATE_FIELDS.some((field) => field === axis.field);

/** The top of the range comes twice, once each way. */
export function upAndDown(axes: Axis[], grid: GridPoint[]): GridPoint[] {
  const ranged = axes.filter(({ values }) => values.length > 1);
  if (ranged.length !== 1) throw badInput(`--carry goes up and down one range, but --vary has ${ranged.length}`);
  const [axis] = ranged;
  if (isOfStart(axis))
    throw badInput(
      `--carry starts each run where the last ended, so it cannot vary ${axis.name}, which is part of the start`,
    );
  const place = axes.indexOf(axis);
  const up = grid.toSorted((p, q) => p[place] - q[place]);
  return [...up, ...up.toReversed()];
}

/** Each run's clock starts at 0. So it lasts to the end of a cycle of its drives, and the next takes up their phase. */
export function inWholeCycles(scenario: ScenarioInput): ScenarioInput {
  const { world, scenario: whole } = new LocalEngine(scenario).simulation;
  const { pendulums, events, control, pegs, forces = [], maxTime } = whole;
  const hindrance = [
    events.length > 0 && 'events, which would happen again in every run',
    control && 'control, whose commands and readings are no part of a start',
    pegs?.length && 'pegs, since a start cannot have a string caught on one',
    (pendulums.some(({ hoistSpeed, hoistAcceleration }) => hoistSpeed ?? hoistAcceleration) ||
      forces.some(({ hoistAcceleration }) => hoistAcceleration)) &&
      'a hoist, which would go on through all the runs',
    forces.some((force) => leavesOfForce(force).some(({ kind }) => kind === 'time')) &&
      'a formula that reads t, whose phase is not known; use driveTorque, a pump or a shake',
  ].find(Boolean);
  if (hindrance) throw badInput(`--carry does not go with ${hindrance}`);
  const { bodies } = world;
  const all = [...bodies.pendulumSlots, ...bodies.carriageSlots].flatMap((slot) => wavesIn(bodies, slot));
  if (!all.some(({ isActive, hertz }) => isActive && hertz > 0)) return scenario;
  const hertz = driveFrequencyOf(all);
  if (hertz === undefined)
    throw badInput('--carry needs drives that come round together, so that their phases can go on from run to run');
  return { ...scenario, maxTime: Math.max(1, Math.ceil(maxTime * hertz - ROUNDING_CYCLES)) / hertz };
}

export function startingFrom(scenario: ScenarioInput, { pendulums, carts }: CarriedState): ScenarioInput {
  const [pendulumIds, cartIds] = [pendulumIdsIn(scenario), partIdsIn(scenario, 'cart')];
  const stateOf = (id: number | string, motor: { inductance?: number } | undefined) => {
    const state: Partial<Record<(typeof STATE_FIELDS)[number], number>> =
      [...pendulums, ...carts].find((body) => body.id === id) ?? {};
    // An arm's position follows from its angle, and a current with no inductance from its voltage.
    const derived = [
      ...(state.angle === undefined ? [] : ['position', 'velocity']),
      ...(motor?.inductance ? [] : ['current']),
    ];
    return Object.fromEntries(
      STATE_FIELDS.flatMap((field) =>
        state[field] === undefined || derived.includes(field) ? [] : [[field, state[field]] as const],
      ),
    );
  };
  return {
    ...scenario,
    pendulums: scenario.pendulums?.map((each, place) => ({
      ...each,
      ...stateOf(pendulumIds[place], { ...scenario.defaults?.motor, ...each.motor }),
    })),
    carts: scenario.carts?.map((each, place) => ({ ...each, ...stateOf(cartIds[place], each.motor) })),
  };
}
