import * as z from 'zod';
import { LIMITS } from '../../basics/limits.js';
import { FIELD_FACTS, listOf, objectOf } from '../input-checks.js';
import type { Unit } from '../units.js';

const textOf = (mostLength: number) => {
  const error = `text of at most ${mostLength} characters`;
  return z.string({ error }).max(mostLength, { error });
};

/** A file's numbers are read in the unit of the slider's field, and doubted as that field's are. */
export function sliderSchemaIn(unit?: Unit, doubtedAs?: string) {
  const number = (facts = {}) =>
    z.number({ error: 'a number' }).register(FIELD_FACTS, { unit, hasAnyUnit: true, ...facts });
  return objectOf({
    field: z
      .string({ error: 'a field as a sweep names it, such as "0.length"' })
      .max(LIMITS.titleLength)
      .describe('As a sweep names it'),
    min: number({ doubtedAs }).describe("In the field's unit"),
    max: number({ doubtedAs }).describe("In the field's unit"),
    step: number().describe('Default: about a hundredth of the range').optional(),
    label: textOf(LIMITS.titleLength).describe("Default: the field's name").optional(),
  }).register(FIELD_FACTS, { hasOneUnit: true });
}

export const sliderSchema = sliderSchemaIn();

export const presentationFields = {
  title: textOf(LIMITS.titleLength).describe('The heading of its page'),
  description: textOf(LIMITS.descriptionLength).describe('What to look at, as plain text'),
  sliders: listOf(sliderSchema, LIMITS.sliders).describe('The numbers that its page offers to change'),
};
