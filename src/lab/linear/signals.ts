// A model's inputs and outputs: those that were named, or else the actuators' and the sensors'.
import { badInput } from '../../core/basics/errors.js';
import type { VariedInput } from '../../core/dynamics/assembly/variations/varied-mechanism.js';
import type { Bodies } from '../../core/dynamics/bodies/bodies.js';
import { slotOfBody } from '../../core/engine/find-in-world.js';
import type { FormulaInput } from '../../core/formula/expression.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import { bodyIn, nameOf, nameOfBody } from './names.js';

const MOST_LISTED = 30;

export interface Input extends VariedInput {
  name: string;
  body: BodyId;
}

export const bodiesIn = ({ pendulums, carts }: Scenario) => [...pendulums, ...carts];

export function inputsOf(scenario: Scenario, bodies: Bodies, asked: readonly string[] | undefined): Input[] {
  const offered = bodiesIn(scenario).flatMap(({ id: body }) => {
    const slot = slotOfBody(bodies, body);
    return inputsTakenBy(scenario, bodies, body).map((input) => ({ name: nameOf(body, input), body, slot, input }));
  });
  const actuated = bodiesIn(scenario).flatMap(({ id, actuator }) => (actuator ? nameOfBody(id) : []));
  const names = offered.map(({ name }) => name);
  return chosen('--input', asked ?? actuated, names).map((name) => offered[names.indexOf(name)]);
}

/** The main one first. */
function inputsTakenBy({ pendulums }: Scenario, bodies: Bodies, body: BodyId): FormulaInput[] {
  const slot = slotOfBody(bodies, body);
  const main = bodies.mainInputOf(slot);
  const pendulum = pendulums.find(({ id }) => id === body);
  const besideMotor: FormulaInput[] = main === 'voltage' ? [pendulum || bodies.isArm(slot) ? 'torque' : 'force'] : [];
  return [main, ...besideMotor, ...(pendulum?.rodMass === 0 ? (['hoistAcceleration'] as const) : [])];
}

export function outputsOf(scenario: Scenario, states: string[], asked: readonly string[] | undefined): string[] {
  if (asked) return chosen('--output', asked, states);
  const sensed = bodiesIn(scenario).flatMap(({ id, sensor }) => (sensor && firstOfBody(nameOfBody(id), states)) ?? []);
  return bodiesIn(scenario).some(({ sensor }) => sensor) ? sensed : states;
}

export const firstOfBody = (body: string, names: readonly string[]): string | undefined =>
  names.find((name) => bodyIn(name) === body);

/** A body stands for the first name that it has. */
function chosen(option: string, asked: readonly string[], names: readonly string[]): string[] {
  const found = asked.map((text) => {
    const name = names.includes(text) ? text : (firstOfBody(text, names) ?? firstOfBody(nameOfBody(text), names));
    if (name !== undefined) return name;
    const listed = names.slice(0, MOST_LISTED).join(', ') + (names.length > MOST_LISTED ? ', …' : '');
    throw badInput(`${option} ${text}: it must be one of ${listed}`);
  });
  const repeated = found.find((name, at) => found.indexOf(name) < at);
  if (repeated) throw badInput(`${option} names ${repeated} twice`);
  return found;
}
