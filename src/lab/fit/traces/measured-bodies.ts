// Which of a scenario's bodies a recording's columns are of.
import { badInput } from '../../../core/basics/errors.js';
import { isArm } from '../../../core/model/cart-fields.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { partIdsIn, pendulumIdsIn } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import type { Recording } from '../../recordings/recording.js';

export interface BodyChoice {
  scenario: ScenarioInput;
  /** Those that the recording's columns are of. By default they are the scenario's first. */
  pendulumIds?: number[];
  /** Those that its last columns are of, after the pendulums'. */
  armIds?: string[];
}

/** By the channels' places, which are the same in every run. */
export function measuredIdsOf(recordings: Recording[], choice: BodyChoice): BodyId[] {
  const [ids, ...others] = recordings.map((recording) => [
    ...measuredPendulumIds(recording, choice),
    ...measuredArmIds(recording, choice),
  ]);
  const odd = others.findIndex(({ length }) => length !== ids.length);
  if (odd >= 0)
    throw badInput(
      `runs that are fitted together must be of the same bodies, but ${recordings[0].fileName} has ${ids.length}, and ${recordings[odd + 1].fileName} has ${others[odd].length}`,
    );
  return ids;
}

function measuredPendulumIds(recording: Recording, { scenario, pendulumIds, armIds = [] }: BodyChoice): number[] {
  const allIds = pendulumIdsIn(scenario);
  const count = Math.max(...recording.channels.map(({ place }) => place + 1)) - armIds.length;
  if (count < 0) throw badInput(`--arm is given ${armIds.length} times, but the recording has fewer columns than that`);
  if (count > allIds.length)
    throw badInput(
      `the recording has ${count} pendulums, but the scenario has ${allIds.length}; give a scenario that has them all`,
    );
  const unknownId = pendulumIds?.find((id) => !allIds.includes(id));
  if (unknownId !== undefined)
    throw badInput(`--pendulum is ${unknownId}; it must be the id of a pendulum in the scenario`);
  if (pendulumIds && new Set(pendulumIds).size !== count)
    throw badInput(`the recording has ${count} pendulums, so give --pendulum as often, with another id each time`);
  return pendulumIds ?? allIds.slice(0, count);
}

function measuredArmIds(recording: Recording, { scenario, armIds = [] }: BodyChoice): string[] {
  const arms = partIdsIn(scenario, 'cart').filter((_, place) => isArm(scenario.carts?.[place] ?? {}));
  for (const [index, id] of armIds.entries()) {
    if (!arms.includes(id))
      throw badInput(`--arm is ${JSON.stringify(id)}; it must be the id of an arm in the scenario`);
    if (armIds.indexOf(id) < index) throw badInput(`--arm names ${JSON.stringify(id)} twice`);
  }
  if (armIds.length > 0 && recording.channels.some(({ kind }) => kind === 'x' || kind === 'y'))
    throw badInput('--arm needs angles or angular velocities, and the recording has x and y');
  if (armIds.length > 0 && recording.channels.some(({ kind }) => kind === 'acceleration'))
    throw badInput('--arm needs angles or angular velocities, and the recording has accelerations');
  return armIds;
}
