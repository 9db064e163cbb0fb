import { PENDULUM_NUMBERS, pendulumWith, type Pendulum, type PendulumNumber } from '../../model/pendulum-fields.js';

/** Copies of it all have one layout, which makes them quick to fill in. */
export const BLANK_PENDULUM = Object.fromEntries([
  ['id', NaN],
  ...PENDULUM_NUMBERS.map((field) => [field, NaN]),
  ['vertices', []],
]) as Pendulum;

/** A pendulum that was stored before a field existed has that field's default. */
export function numberOf(pendulum: Partial<Pendulum> & { id: number }, field: PendulumNumber): number {
  return pendulum[field] ?? pendulumWith(pendulum.id, pendulum)[field];
}
