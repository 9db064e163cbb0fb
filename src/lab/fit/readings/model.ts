import { PendulumError } from '../../../core/basics/errors.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { STARTING_FIELDS, type Unknown } from '../free-fields.js';

const LEAST_SIZE = 0.01;
const LEAST_STARTING_SIZE = 1;

export interface Model {
  scenario: ScenarioInput;
  unknowns: Unknown[];
}

/** What a change of it is small or large against. A parameter has no unit, so only its first guess tells that. */
export function sizeOf({ owner, field, given }: Unknown, value: number): number {
  if (STARTING_FIELDS.includes(field)) return Math.max(LEAST_STARTING_SIZE, Math.abs(value));
  const least = owner === 'parameters' && given !== 0 ? Math.min(LEAST_SIZE, Math.abs(given)) : LEAST_SIZE;
  return Math.max(least, Math.abs(value));
}

/** Nothing, where the engine cannot take or follow the values that are tried. */
export function unlessRefused<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof PendulumError) return undefined;
    throw error;
  }
}
