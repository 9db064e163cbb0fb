import { Resolver } from '../../core/scenario/fill-defaults.js';
import { parseScenario, type ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import type { Scenario } from '../../core/model/scenario.js';
import { scenarioSchema } from '../../core/scenario/schema.js';
import { EXAMPLES } from '../gallery/examples.js';
import { publication } from '../page-mode.js';

/** The scene as it was published. In a gallery it is the example named, and with none an empty one. */
export function publishedFile(example?: string): ScenarioFile {
  if (example === undefined) return parseScenario(publication?.scenarioText ?? 'pendulums: []', 'the scene');
  if (publication?.scenarioText !== undefined || !Object.hasOwn(EXAMPLES, example))
    throw new Error('it is for another page');
  return parseScenario(EXAMPLES[example], example);
}

export const resolved = ({ scenario }: Pick<ScenarioFile, 'scenario'>): Scenario =>
  Resolver.trustingUnits().scenario(scenarioSchema.parse(scenario));
