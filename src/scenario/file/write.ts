import { CORE_SCHEMA, dump } from 'js-yaml';
import { MECHANISM_NUMBERS } from '../../model/pendulum-fields.js';
import type { Pendulum, Scenario } from '../../model/scenario.js';

/** YAML that reads back to the same bits. What only mechanisms have is left out where it says nothing. */
export function scenarioText(scenario: Scenario): string {
  const zeroByDefault = new Set<string>(MECHANISM_NUMBERS.filter((field) => !scenario.defaults[field]));
  const brief = (pendulum: Pendulum) =>
    Object.fromEntries(Object.entries(pendulum).filter(([name, value]) => value !== 0 || !zeroByDefault.has(name)));
  const { carts, springs, ...rest } = { ...scenario, pendulums: scenario.pendulums.map(brief) };
  const written = { ...rest, ...(carts.length > 0 && { carts }), ...(springs.length > 0 && { springs }) };
  return dump(written, { schema: CORE_SCHEMA, noRefs: true });
}
