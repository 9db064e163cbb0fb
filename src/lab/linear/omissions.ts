// What a scenario has that its linear model lacks.
import { leavesOfForce } from '../../core/model/force.js';
import { type BodyId, describeBody } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import { countOf } from '../text-tables.js';
import { nameOfBody } from './names.js';
import { bodiesIn, firstOfBody, type Input } from './signals.js';

const MOST_NAMED = 4;

/** `placed` has its bodies where the model is taken. */
export function omissionsOf(placed: Scenario, inputs: readonly Input[], states: string[], outputs: string[]): string[] {
  const { pendulums, carts, events, forces = [] } = placed;
  const all = bodiesIn(placed);
  const driven = all.filter(({ id }) => inputs.some(({ body }) => body === id));
  const read = all.filter(({ id }) => firstOfBody(nameOfBody(id), outputs));
  const jointSpeedOf = ({ angularVelocity, parent }: Scenario['pendulums'][number]) =>
    angularVelocity - (pendulums.find(({ id }) => id === parent)?.angularVelocity ?? 0);
  return [
    ...said(
      all.filter(({ friction }) => friction),
      (who) => `the dry friction of ${who} is left out: it has no slope, and holds small motions still`,
    ),
    ...said(
      pendulums.filter(({ driveTorque }) => driveTorque),
      (who) => `the drive of ${who} is left out, since it changes with time`,
    ),
    ...said(
      carts.filter(({ shakeX, shakeY }) => shakeX || shakeY),
      (who) => `the shake of ${who} is left out, since it changes with time; it can change what is stable`,
    ),
    ...said(
      pendulums.filter(({ pump }) => pump),
      (who) => `the pump of ${who} is left out, since it changes with time; it can change what is stable`,
    ),
    ...said(
      pendulums.filter((pendulum) => pendulum.drag && jointSpeedOf(pendulum) === 0),
      (who) => `the drag of ${who} has no slope at rest, so it adds no damping here, though it slows larger swings`,
    ),
    ...said(
      driven.filter(({ actuator }) => actuator?.limit !== undefined),
      (who) => `the actuator's limit of ${who} is left out: the model holds for commands within it`,
    ),
    ...said(
      driven.filter(({ actuator }) => actuator?.delay),
      (who) => `the actuator's delay of ${who} is left out`,
    ),
    ...said(
      read.filter(({ sensor }) => sensor?.delay),
      (who) => `the sensor's delay of ${who} is left out`,
    ),
    ...said(
      all.filter(({ id, sensor }) => sensor && !firstOfBody(nameOfBody(id), states)),
      (who) => `the sensor of ${who} is no output: a servo has states only if it is among the inputs`,
    ),
    ...forces.flatMap((force) =>
      leavesOfForce(force).some(({ kind }) => kind === 'time')
        ? `the formula of force ${JSON.stringify(force.id)} changes with time, and is taken at t = 0`
        : [],
    ),
    ...(events.length > 0 ? [`the model is of the scene before its ${countOf(events.length, 'event')}`] : []),
  ];
}

function said(bodies: readonly { id: BodyId }[], sentence: (who: string) => string): string[] {
  const names = bodies.slice(0, MOST_NAMED).map(({ id }) => describeBody(id));
  const more = bodies.length > MOST_NAMED ? ` and ${bodies.length - MOST_NAMED} more` : '';
  return bodies.length > 0 ? [sentence(names.join(', ') + more)] : [];
}
