// A field of a scenario as a reader would say it, such as "angle of pendulum 1".
import type { FieldTable } from '../../core/basics/field-table.js';
import { CART_FIELDS } from '../../core/model/cart-fields.js';
import { PENDULUM_FIELDS } from '../../core/model/pendulum-fields.js';
import { SPRING_FIELDS } from '../../core/model/spring-fields.js';
import { isPartNoun, type Target } from '../../core/scenario/parse-field-path.js';

/** Those that have no label, or one that is clear only under the dashboard's headings. */
const WORDS: Partial<Record<string, string>> = {
  angularVelocity: 'angular velocity',
  angularAcceleration: 'angular acceleration',
  driveFrequency: 'drive frequency',
  drivePhase: 'drive phase',
  pump: 'pump amplitude',
  shakeX: 'horizontal shake',
  shakeY: 'vertical shake',
  x: 'horizontal position',
  y: 'height',
  maxTime: 'duration of the run',
  seed: 'seed of the noise',
  'control.rate': 'sample rate',
  'motor.radius': 'pinion radius',
};

/** A parameter has the name that its author gave it. */
export function wordsOf({ field, owner, partId = '' }: Pick<Target, 'field' | 'owner' | 'partId'>): string {
  if (owner === 'parameters') return partId;
  if (owner === 'scenario') return WORDS[field] ?? field;
  const table: Partial<FieldTable> =
    owner === 'cart' ? CART_FIELDS : owner === 'spring' ? SPRING_FIELDS : PENDULUM_FIELDS;
  const [name, member] = field.split('.');
  const described = table[name];
  const label = described?.kind === 'group' ? described.members[member].label : described?.label;
  const words = WORDS[field] ?? label?.toLowerCase() ?? field.replace('.', ' ');
  if (typeof owner === 'number') return `${words} of pendulum ${owner}`;
  if (!isPartNoun(owner)) return words;
  return partId ? `${words} of ${owner} ${partId}` : `${owner} ${words}`;
}
