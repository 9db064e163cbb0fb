import { CORE_SCHEMA, dump } from 'js-yaml';
import { MECHANISM_NUMBERS } from '../../model/pendulum-fields.js';
import type { Pendulum, Scenario } from '../../model/scenario.js';
import type { ScenarioInput } from '../schema.js';
import { bareUnitOf, unitDoubt, withUnitIfExact } from '../units.js';
import type { ScenarioFile } from './scenario-file.js';

/** What only mechanisms have is left out where it says nothing. */
export function briefly(scenario: Scenario): ScenarioInput {
  const zeroByDefault = new Set<string>(MECHANISM_NUMBERS.filter((field) => !scenario.defaults[field]));
  const brief = (pendulum: Pendulum) =>
    Object.fromEntries(Object.entries(pendulum).filter(([name, value]) => value !== 0 || !zeroByDefault.has(name)));
  const { carts, springs, ...rest } = { ...scenario, pendulums: scenario.pendulums.map(brief) };
  return { ...rest, ...(carts.length > 0 && { carts }), ...(springs.length > 0 && { springs }) };
}

export const scenarioText = (scenario: Scenario): string => fileText({ scenario: briefly(scenario) }, 'yaml');

/** A file that reads back to the same bits, with each number in the unit that it was written in, where that is exact. */
export function fileText(
  { scenario, expect, writtenUnits }: Omit<ScenarioFile, 'warnings'>,
  format: 'yaml' | 'json',
): string {
  const written = (value: unknown, path: string, name: string): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => written(item, `${path}[${index}]`, name));
    if (typeof value === 'object' && value !== null) {
      const fields = Object.entries(value).filter(([, field]) => field !== undefined);
      return Object.fromEntries(
        fields.map(([key, field]) => [key, written(field, path ? `${path}.${key}` : key, key)]),
      );
    }
    if (typeof value !== 'number') return value;
    const typed = writtenUnits?.get(path);
    if (typed) return withUnitIfExact(value, typed.unit, typed.spelling);
    // A number that would be doubted gets its own unit, to show that it is meant.
    const unit = unitDoubt(name, value) && bareUnitOf(name);
    return unit ? `${value} ${unit}` : value;
  };
  const fields = written({ ...scenario, expect }, '', '');
  return format === 'json'
    ? `${JSON.stringify(fields, null, 2)}\n`
    : dump(fields, { schema: CORE_SCHEMA, noRefs: true });
}
