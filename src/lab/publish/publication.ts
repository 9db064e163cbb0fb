// What `publish` writes into a page, and the page reads.
import type { Target } from '../../core/scenario/parse-field-path.js';

/** The id of the element that holds it, as JSON. */
export const PUBLICATION_ID = 'publication';

export type HiddenField = Pick<Target, 'name' | 'field' | 'owner' | 'partId'>;

export interface Publication {
  /** None in a gallery, which shows the page's own examples. */
  scenarioText?: string;
  isLocked: boolean;
  hiddenFields: HiddenField[];
}

/** The noun is `pendulum`, `cart`, `spring`, `peg`, `parameters` or `scenario`. With no id, any one of them counts. */
export function hides(hidden: HiddenField, noun: string, id: string | number | undefined, field: string): boolean {
  const { owner, partId } = hidden;
  if (owner === 'parameters') return noun.startsWith('parameter') && [partId, hidden.field].includes(field);
  const isPendulums = owner === 'all' || typeof owner === 'number';
  const hiddenId = typeof owner === 'number' ? owner : partId;
  return (
    noun === (isPendulums ? 'pendulum' : owner) &&
    (id === undefined || hiddenId === undefined || id === hiddenId) &&
    (hidden.field === field || hidden.field.startsWith(`${field}.`))
  );
}

/** Whether some number is named by both. */
export function overlap(a: HiddenField, b: HiddenField): boolean {
  const isPendulums = ({ owner }: HiddenField) => owner === 'all' || typeof owner === 'number';
  if (a.field !== b.field) return false;
  if (isPendulums(a) && isPendulums(b)) return a.owner === b.owner || a.owner === 'all' || b.owner === 'all';
  return a.owner === b.owner && (a.partId ?? b.partId) === (b.partId ?? a.partId);
}
