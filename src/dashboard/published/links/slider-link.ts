// What a locked page's link carries: where the sliders stand, and nothing else.
import * as z from 'zod';
import type { Scenario } from '../../../core/model/scenario.js';
import type { ScenarioFile } from '../../../core/scenario/file/scenario-file.js';
import { type Target, withValues } from '../../../core/scenario/parse-field-path.js';
import { overlap } from '../../../lab/publish/publication.js';
import { EXAMPLES } from '../../gallery/examples.js';
import { sliderFieldsOf, valuesOf } from '../../lesson/slider-fields.js';
import { pageMode } from '../../page-mode.js';
import { publishedFile, resolved } from '../published-file.js';

export const sliderLinkSchema = z.strictObject({
  example: z.string().optional(),
  values: z.array(z.tuple([z.string(), z.number()])),
});
type SliderLink = z.infer<typeof sliderLinkSchema>;

const idOf = ({ owner, partId }: Target) => (typeof owner === 'number' ? owner : partId);

/** A slider for many bodies stands where those are that have no slider of their own. */
function valuesIn(scenario: Scenario): SliderLink['values'] {
  const fields = sliderFieldsOf(scenario);
  return fields.flatMap(({ slider, target }) => {
    const ownIds = fields.filter((other) => overlap(target, other.target)).map((other) => idOf(other.target));
    const [value, ...others] = valuesOf(scenario, target, ownIds);
    return value === undefined || others.length > 0 ? [] : [[slider.field, value] as [string, number]];
  });
}

export function sliderLinkOf(scenario: Scenario): SliderLink {
  const isShown = (name: string) => publishedFile(name).scenario.title === scenario.title;
  return { example: pageMode.isGallery ? Object.keys(EXAMPLES).find(isShown) : undefined, values: valuesIn(scenario) };
}

export function fileOfSliderLink({ example, values }: SliderLink): ScenarioFile {
  const file = publishedFile(example);
  const published = resolved(file);
  const [fields, publishedValues] = [sliderFieldsOf(published), new Map(valuesIn(published))];
  const targets = values.map(([field, value]) => {
    const { slider, target } = fields.find((each) => each.slider.field === field) ?? {};
    if (!slider || !target) throw new Error('it moves a slider that this page does not have');
    if ((value < slider.min || value > slider.max) && value !== publishedValues.get(field))
      throw new Error(`it moves the slider on ${field} past its end`);
    return target;
  });
  const numbers = values.map(([, value]) => value);
  return { ...file, scenario: withValues(file.scenario, targets, numbers) };
}
