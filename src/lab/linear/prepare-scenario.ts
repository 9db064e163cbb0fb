// From the scenario that was given to the one that has a linear model.
import { badInput } from '../../core/basics/errors.js';
import type { Scenario } from '../../core/model/scenario.js';
import { Resolver } from '../../core/scenario/fill-defaults.js';
import { parse } from '../../core/scenario/input-checks.js';
import { missingOwnerOf, parseTarget, shadowingWarnings, withValues } from '../../core/scenario/parse-field-path.js';
import { accepted } from '../../core/scenario/scenario-problems.js';
import { type ScenarioInput, scenarioSchema } from '../../core/scenario/schema.js';
import { readQuantity, unitDoubt } from '../../core/scenario/units.js';
import type { LinearRequest } from './types.js';

/** With the request's fields set and its forces left out. */
export function scenarioAsked(
  input: ScenarioInput,
  { at = {}, withoutForces = false }: LinearRequest,
): { scenario: Scenario; warnings: string[] } {
  const settings = Object.entries(at).map(([name, written]) => settingOf(input, name, String(written)));
  const [targets, values] = [settings.map(({ target }) => target), settings.map(({ value }) => value)];
  const fields = parse(scenarioSchema, withValues(input, targets, values), 'the scenario');
  const { scenario } = accepted(fields, Resolver.trustingUnits());
  const { forces = [] } = scenario;
  const ids = forces.map(({ id }) => id);
  const leftOut = withoutForces === true ? ids : withoutForces || [];
  const unknown = leftOut.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw badInput(
      `there is no force ${JSON.stringify(unknown)} to leave out; the scenario has ${ids.join(', ') || 'none'}`,
    );
  return {
    scenario: { ...scenario, forces: forces.filter(({ id }) => !leftOut.includes(id)) },
    warnings: settings.flatMap(({ warnings }) => warnings),
  };
}

function settingOf(input: ScenarioInput, name: string, written: string) {
  const refusal = (reason: string) => badInput(`--at ${name}=${written}: ${reason}`);
  const target = parseTarget(name, input);
  if ('problem' in target) throw refusal(target.problem);
  const missing = missingOwnerOf(input, target);
  if (missing) throw refusal(missing);
  const quantity = readQuantity(written, target.unit);
  if (quantity.problem !== undefined) throw refusal(quantity.problem);
  const { value, isBare } = quantity;
  const doubt = isBare && unitDoubt(target.field, value);
  const warnings = [...shadowingWarnings(input, name), ...(doubt ? [`--at ${name} is ${value}, ${doubt}`] : [])];
  return { target, value, warnings };
}

/** Without what has no derivative, or changes with time. `omissions.ts` names each. */
export function smoothed(scenario: Scenario): Scenario {
  const unbounded = { minAngle: undefined, maxAngle: undefined, friction: 0 };
  return {
    ...scenario,
    pendulums: scenario.pendulums.map((pendulum) => ({ ...pendulum, ...unbounded, driveTorque: 0, pump: undefined })),
    carts: scenario.carts.map((cart) => ({
      ...cart,
      ...unbounded,
      minPosition: undefined,
      maxPosition: undefined,
      shakeX: 0,
      shakeY: 0,
    })),
    pegs: [],
    events: [],
  };
}
