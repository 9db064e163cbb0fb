import * as z from 'zod';
import { flag, objectOf, parse } from '../core/scenario/input-checks.js';
import type { ScenarioInput } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import type { PublishOptions } from '../lab/publish/prepare.js';
import { withOptionNames } from './flags-to-option-names.js';
import { type PublishedPage, publishFile } from './publish-file.js';

export type { PublishedPage, PublishOptions };

const optionsSchema = objectOf({
  locked: flag,
  hide: z.array(z.string({ error: 'text' }), { error: 'a list of fields, such as ["gravity"]' }),
}).partial();

/** The page that `pendulum publish` writes. With no scenario, it is the gallery of all examples. */
export function publish(scenario?: ScenarioInput, options: PublishOptions = {}): Promise<PublishedPage> {
  return withOptionNames(async () => {
    const file = scenario === undefined ? undefined : { scenario };
    const { html, warnings } = await publishFile(file, parse(optionsSchema, options, 'the options'));
    return { html, warnings: [...unitWarningsOf(scenario ?? {}), ...warnings] };
  });
}
