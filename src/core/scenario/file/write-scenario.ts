import { CORE_SCHEMA, dump } from 'js-yaml';
import { MECHANISM_NUMBERS } from '../../model/pendulum-fields.js';
import { ARM_NAMES, isArm } from '../../model/cart-fields.js';
import { SHAKE_FIELDS } from '../../model/linkage/body-problems.js';
import type { Cart, Pendulum, Scenario } from '../../model/scenario.js';
import type { ScenarioInput } from '../schema.js';
import { bareUnitOf, unitDoubt, withUnitIfExact, type WrittenUnit } from '../units.js';
import type { ScenarioFile } from './scenario-file.js';

/** An arm is without the fields that only a cart on a rail can use. */
function briefCart(cart: Cart): Partial<Cart> {
  const unused: string[] = isArm(cart) ? [...Object.keys(ARM_NAMES), ...SHAKE_FIELDS] : [];
  return Object.fromEntries(Object.entries(cart).filter(([name]) => !unused.includes(name)));
}

/** What only mechanisms have is left out where it says nothing. */
export function briefly(scenario: Scenario): ScenarioInput {
  const zeroByDefault = new Set<string>(MECHANISM_NUMBERS.filter((field) => !scenario.defaults[field]));
  const brief = (pendulum: Pendulum) =>
    Object.fromEntries(Object.entries(pendulum).filter(([name, value]) => value !== 0 || !zeroByDefault.has(name)));
  // A default such as a cart would come back to a pendulum that an edit has taken it from.
  const all = [...scenario.pendulums, ...scenario.events.flatMap(({ addPendulum }) => addPendulum ?? [])];
  const isLacked = (name: string) => all.some((pendulum) => pendulum[name as keyof Pendulum] === undefined);
  const defaults = Object.fromEntries(Object.entries(scenario.defaults).filter(([name]) => !isLacked(name)));
  const { carts, springs, ...rest } = { ...scenario, defaults, pendulums: scenario.pendulums.map(brief) };
  // A reader meets these first.
  const lead = Object.entries(rest).filter(([name]) => ['title', 'description', 'sliders'].includes(name));
  return {
    ...Object.fromEntries(lead),
    ...rest,
    ...(carts.length > 0 && { carts: carts.map(briefCart) }),
    ...(springs.length > 0 && { springs }),
  };
}

export const scenarioText = (scenario: Scenario): string => fileText({ scenario: briefly(scenario) }, 'yaml');

type Fields = Partial<Record<string, unknown>>;

/**
 * A file that reads back to the same bits, with each number in the unit that it was written in, where that is exact. The
 * expectations at `stalePlaces` are left out; YAML keeps them as a comment.
 */
export function fileText(
  { scenario, expect, writtenUnits }: Omit<ScenarioFile, 'warnings'>,
  format: 'yaml' | 'json',
  stalePlaces: ReadonlySet<string> = new Set(),
): string {
  // A target may have been written as its value alone.
  const typedAt = (path: string) => writtenUnits?.get(path) ?? writtenUnits?.get(path.replace(/\.value$/, ''));
  const written = (value: unknown, path: string, name: string, beside?: WrittenUnit): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => written(item, `${path}[${index}]`, name));
    if (typeof value === 'object' && value !== null) {
      const fields = Object.entries(value).filter(([, field]) => field !== undefined);
      // Beside a value or a limit that has a unit, a bare number is refused.
      const shared = path.startsWith('expect.') ? ['value', 'min', 'max'].map((key) => typedAt(`${path}.${key}`)) : [];
      const typed = shared.find(Boolean);
      return Object.fromEntries(
        fields.map(([key, field]) => [key, written(field, path ? `${path}.${key}` : key, key, typed)]),
      );
    }
    if (typeof value !== 'number' || path.startsWith('parameters.')) return value;
    const typed = typedAt(path);
    if (typed) return withUnitIfExact(value, typed.unit, typed.spelling);
    // A number that would be doubted gets its own unit, to show that it is meant.
    const doubtedName = /^expect\.\w+\[\d+\]\.angle\./.test(path) ? 'angle' : name;
    const unit = beside && name !== 'pendulum' ? beside.unit : unitDoubt(doubtedName, value) && bareUnitOf(doubtedName);
    return unit ? `${value} ${unit}` : value;
  };
  const { expect: expectations = {}, ...fields } = written({ ...scenario, expect }, '', '') as Fields;
  const kept = expectationsAt(expectations as Fields, (place) => !stalePlaces.has(place));
  if (format === 'json') return `${JSON.stringify({ ...fields, ...kept }, null, 2)}\n`;
  const yamlOf = (value: object) => dump(value, { schema: CORE_SCHEMA, noRefs: true });
  const stale = expectationsAt(expectations as Fields, (place) => stalePlaces.has(place));
  const comment = stale ? `Left out, since the scene has changed:\n${yamlOf(stale)}`.replace(/^(?=.)/gm, '# ') : '';
  return yamlOf({ ...fields, ...kept }) + comment;
}

function expectationsAt(all: Fields, isWanted: (place: string) => boolean): { expect: Fields } | undefined {
  const wanted = Object.entries(all).flatMap(([name, value]): [string, unknown][] => {
    if (!Array.isArray(value)) return isWanted(name) ? [[name, value]] : [];
    const items = value.filter((_, index) => isWanted(`${name}[${index}]`));
    return items.length > 0 ? [[name, items]] : [];
  });
  return wanted.length > 0 ? { expect: Object.fromEntries(wanted) } : undefined;
}
