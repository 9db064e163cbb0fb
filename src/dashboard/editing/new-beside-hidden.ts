import { Resolver } from '../../core/scenario/fill-defaults.js';
import { scenarioSchema } from '../../core/scenario/schema.js';
import { pageMode } from '../page-mode.js';
import { valueIn } from './field-changes.js';

/** A new pendulum's boxes would show what it took from a neighbour, or from the defaults, where that is hidden. */
export function tellingNothing<Added extends { id: number; parent?: number }>(added: Added): Added {
  const told = pageMode.hiddenFields
    .filter(({ owner, field }) => typeof owner === 'number' && !pageMode.isHidden('pendulum', added.id, field))
    .map(({ field }) => field)
    .filter((field) => added.parent === undefined || !field.startsWith('pivot'));
  if (told.length === 0) return added;
  const [plain] = Resolver.trustingUnits().scenario(scenarioSchema.parse({ pendulums: [{}] })).pendulums;
  const values = told.map((field) => [field, valueIn(plain, field)] as const);
  return { ...added, ...Object.fromEntries(values.filter(([, value]) => value !== undefined)) };
}
