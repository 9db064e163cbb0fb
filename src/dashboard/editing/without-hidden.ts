// A scenario as it may leave a page that hides some of its values.
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { HiddenField } from '../../lab/publish/publication.js';

type Fields = Partial<Record<string, unknown>>;

/** A group's member is named as in `motor.resistance`. */
function remove(holder: object | undefined, field: string): void {
  const [name, ...rest] = field.split('.');
  if (!holder) return;
  if (rest.length > 0) remove((holder as Fields)[name] as object | undefined, rest.join('.'));
  else Reflect.deleteProperty(holder, name);
}

export function holdersOf(scenario: ScenarioInput, { owner, partId }: HiddenField): (object | undefined)[] {
  if (owner === 'scenario' || owner === 'parameters') return [scenario];
  const noun = owner === 'all' || typeof owner === 'number' ? 'pendulum' : owner;
  const id = typeof owner === 'number' ? owner : partId;
  const ending = noun[0].toUpperCase() + noun.slice(1);
  const kinds = [`add${ending}`, noun === 'pendulum' ? 'set' : `set${ending}`];
  const inEvents = (scenario.events ?? []).flatMap((event) => kinds.flatMap((kind) => (event as Fields)[kind] ?? []));
  const items = [...(scenario[`${noun}s`] ?? []), ...inEvents] as Fields[];
  const owners = items.filter((item) => id === undefined || (item.id ?? item[noun]) === id);
  return noun === 'pendulum' ? [scenario.defaults, ...owners] : owners;
}

/** Every thing in it must have its id. */
export function withoutHidden(scenario: ScenarioInput, hiddenFields: readonly HiddenField[]): ScenarioInput {
  // Through text, so that no two things share a group.
  const copy = JSON.parse(JSON.stringify(scenario)) as ScenarioInput;
  for (const target of hiddenFields) {
    for (const holder of holdersOf(copy, target)) remove(holder, target.field);
    for (const { setParameter } of target.owner === 'parameters' ? (copy.events ?? []) : [])
      if (setParameter?.parameter === target.partId) remove(setParameter, 'value');
  }
  return copy;
}
