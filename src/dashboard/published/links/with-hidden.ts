import { partIdsIn, pendulumIdsIn } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import type { HiddenField } from '../../../lab/publish/publication.js';
import { valueIn } from '../../editing/field-changes.js';
import { holdersOf, withoutHidden } from '../../editing/without-hidden.js';

type Fields = Partial<Record<string, unknown>>;

/** What a pendulum that the editor adds takes from those that are there. */
const INHERITED = ['gravity', 'length'];

/** A group that is gone, such as a motor, stays gone. */
function put(holder: Fields | undefined, [name, ...rest]: string[], value: unknown): void {
  if (!holder) return;
  if (rest.length > 0) put(holder[name] as Fields | undefined, rest, value);
  else holder[name] = value;
}

function withIds(scenario: ScenarioInput): ScenarioInput {
  const named = <Thing, Id>(things: Thing[] | undefined, ids: Id[]) =>
    things?.map((thing, place) => ({ ...thing, id: ids[place] }));
  return {
    ...scenario,
    pendulums: named(scenario.pendulums, pendulumIdsIn(scenario)),
    carts: named(scenario.carts, partIdsIn(scenario, 'cart')),
    springs: named(scenario.springs, partIdsIn(scenario, 'spring')),
    pegs: named(scenario.pegs, partIdsIn(scenario, 'peg')),
  };
}

/**
 * Gives each hidden field the value that it has in `published`, whatever `scenario` says of it. A thing that is new
 * takes the default, or inherits. Every thing in `published` must have its id.
 */
export function withHidden(
  scenario: ScenarioInput,
  published: ScenarioInput,
  hiddenFields: readonly HiddenField[],
): ScenarioInput {
  const copy = withoutHidden({ defaults: {}, ...withIds(scenario) }, hiddenFields);
  for (const hidden of hiddenFields) {
    if (hidden.owner === 'parameters') copy.parameters ??= {};
    const sources = holdersOf(published, hidden) as (Fields | undefined)[];
    const byId = new Map(sources.map((source) => [source?.id, source]));
    const first = INHERITED.includes(hidden.field) ? sources.find((source) => source?.id !== undefined) : undefined;
    for (const holder of holdersOf(copy, hidden) as (Fields | undefined)[]) {
      const value = valueIn(byId.get(holder?.id) ?? first ?? {}, hidden.field);
      if (value !== undefined) put(holder, hidden.field.split('.'), value);
    }
  }
  return copy;
}
