// What can be wrong with a force: by itself, and in the scene whose bodies and parameters it names.
import { FORMULA_INPUTS, type FormulaInput, type StateName } from '../../formula/expression.js';
import { didYouMean, nearestWord } from '../../formula/names.js';
import { parseFormula, type Scope } from '../../formula/parse-formula.js';
import { canStretch } from '../../parts/length/length-fields.js';
import { isArm } from '../cart-fields.js';
import { describeBody, type BodyId } from '../control-loop-types.js';
import type { Action } from '../event-kinds.js';
import { bodyOfForce, inputsOfForce, leavesOfForce, type Force } from '../force.js';
import { givenOf } from '../part-fields.js';
import { bodyIn, isPendulum, sceneWith, subjectOfBody, type Body, type Scene } from './scene.js';

function inputsOf(body: Body): FormulaInput[] {
  const voltage = body.motor ? (['voltage'] as const) : [];
  if (isPendulum(body)) return ['torque', ...voltage, ...(body.rodMass === 0 ? (['hoistAcceleration'] as const) : [])];
  if (isArm(body)) return [body.inertia === undefined ? 'angularAcceleration' : 'torque', ...voltage];
  return [body.mass === undefined ? 'acceleration' : 'force', ...voltage];
}

function statesOf(body: Body): StateName[] {
  const states: StateName[] = isPendulum(body) || isArm(body) ? ['angle', 'angularVelocity'] : ['position', 'velocity'];
  if (isPendulum(body)) states.push('x', 'y', 'length');
  if (isPendulum(body) && body.rodMass === 0) states.push('hoistSpeed');
  if (isPendulum(body) && canStretch(givenOf(body))) states.push('stretch', 'stretchVelocity');
  return body.motor ? [...states, 'current'] : states;
}

/** What it is about the body that leaves it without that input or state. */
function causeOfLacking(name: FormulaInput | StateName, body: Body): string {
  if (name === 'voltage' || name === 'current') return ' has no motor, and so';
  if (isPendulum(body)) {
    if (name.startsWith('hoist')) return ' has a rodMass, and so';
    return name.startsWith('stretch') ? ' has no stiffness and is no string, and so' : '';
  }
  const isServo = (body.mass ?? body.inertia) === undefined;
  if (isArm(body)) return isServo ? ' is a servo arm, with no inertia, and so' : ' is an arm with an inertia, and so';
  return isServo ? ' is a servo on a rail, with no mass, and so' : ' is a mass on a rail, and so';
}

function problemOfLacking<Name extends FormulaInput | StateName>(name: Name, body: Body, had: Name[]) {
  if (had.includes(name)) return undefined;
  return `${describeBody(body.id)}${causeOfLacking(name, body)} has no ${name}; it has ${had.join(', ')}`;
}

export function problemOfReading(state: StateName, id: BodyId, scene: Scene): string | undefined {
  const body = bodyIn(scene, id);
  if (body) return problemOfLacking(state, body, statesOf(body));
  const isCartsId = typeof id === 'number' && scene.cart(String(id));
  return `there is no ${describeBody(id)}${didYouMean(isCartsId ? `${state}["${id}"]` : undefined)}`;
}

/** Its current follows its voltage at once, so a voltage cannot be made to follow its current. */
const hasInstantCurrent = ({ motor }: Body): boolean => motor !== undefined && !motor.inductance;

const loopThrough = (id: BodyId): string =>
  `the current of ${describeBody(id)} follows at once from a voltage that has a formula, so no voltage can depend on it (an algebraic loop); give that motor an inductance`;

function forcesNaming(id: BodyId, scene: Scene): Force[] {
  return scene.dependentsOf(subjectOfBody(id)).flatMap((each) => (each.noun === 'force' && scene.force(each.id)) || []);
}

export function problemOfForceFields(force: Force): string | undefined {
  const { pendulum, cart } = force;
  if ((pendulum === undefined) === (cart === undefined))
    return `it has ${cart === undefined ? 'neither pendulum nor' : 'both pendulum and'} cart; it must have exactly one`;
  const inputs = inputsOfForce(force);
  if (inputs.length === 1) return undefined;
  return `it has ${inputs.join(' and ') || 'no formula'}; it must have exactly one of ${FORMULA_INPUTS.join(', ')}`;
}

/** The force must have the right fields. */
export function problemOfFormula(force: Force, scope?: Scope): string | undefined {
  const [input] = inputsOfForce(force);
  const read = parseFormula(force[input] ?? '', bodyOfForce(force), scope);
  return 'problem' in read ? `${input} is wrong at ${read.problem}` : undefined;
}

/** The force must have the right fields. The scene need not have it yet. */
export function problemOfForce(force: Force, scene: Scene): string | undefined {
  const [own, [input]] = [bodyOfForce(force), inputsOfForce(force)];
  const body = bodyIn(scene, own);
  if (!body) return `${subjectOfBody(own).noun} is ${JSON.stringify(own)}, but there is no ${describeBody(own)}`;
  const lacking = problemOfLacking(input, body, inputsOf(body));
  if (lacking) return `${input} is given, but ${lacking}`;
  const hasVoltageFormula = (id: BodyId): boolean =>
    id === own || forcesNaming(id, scene).some((other) => other.voltage !== undefined && bodyOfForce(other) === id);
  return problemOfFormula(force, {
    parameters: scene.parameterNames(),
    problemOfReading(state, id) {
      const read = bodyIn(scene, id);
      if (read && state === 'current' && input === 'voltage' && hasInstantCurrent(read) && hasVoltageFormula(id))
        return loopThrough(id);
      return problemOfReading(state, id, scene);
    },
  });
}

/** A new voltage can also close a loop through a force that is there. */
export function problemOfNewForce(force: Force, scene: Scene): string | undefined {
  const own = bodyOfForce(force);
  const body = bodyIn(scene, own);
  const problem = problemOfForce(force, scene);
  if (problem !== undefined || force.voltage === undefined || !body || !hasInstantCurrent(body)) return problem;
  const reader = forcesNaming(own, scene).find(
    (other) =>
      other.voltage !== undefined &&
      leavesOfForce(other).some((leaf) => leaf.kind === 'state' && leaf.name === 'current' && leaf.body === own),
  );
  return reader && `force ${JSON.stringify(reader.id)} would be left wrong: ${loopThrough(own)}`;
}

/** Whether a change to a body takes away something that a force needs. */
export function problemOfForcesAfter(before: Body, after: Body, scene: Scene): string | undefined {
  const offerOf = (body: Body): string => [inputsOf(body), statesOf(body), hasInstantCurrent(body)].join();
  if (offerOf(before) === offerOf(after)) return undefined;
  for (const force of forcesNaming(after.id, scene)) {
    const problem = problemOfForce(force, sceneWith(scene, after));
    if (problem) return `force ${JSON.stringify(force.id)} would be left wrong: its ${problem}`;
  }
  return undefined;
}

/** No event adds a parameter, so this is known ahead. The problem begins with its field's path in the event. */
export function problemOfParametersIn({ setParameter, addForce }: Action, parameters: string[]): string | undefined {
  const parameter = setParameter?.parameter;
  if (parameter !== undefined && !parameters.includes(parameter)) {
    const advice = didYouMean(nearestWord(parameter, parameters)) || '; give it a first value in parameters';
    return `setParameter.parameter is ${JSON.stringify(parameter)}, but there is no such parameter${advice}`;
  }
  const isUnknown =
    addForce && leavesOfForce(addForce).some((leaf) => leaf.kind === 'parameter' && !parameters.includes(leaf.name));
  if (!isUnknown) return undefined;
  return `addForce.${String(problemOfFormula(addForce, { parameters, problemOfReading: () => undefined }))}`;
}
