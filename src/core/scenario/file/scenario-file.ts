// From a file's content to a scenario. It does no I/O, so the dashboard uses it too.
import * as z from 'zod';
import { expectationErrors } from '../expect/impossible-expectations.js';
import { type Expectations, expectationsSchema } from '../expect/schema.js';
import type { WrittenUnits } from '../expect/verdict.js';
import { objectOf } from '../input-checks.js';
import { instrumentUnitErrors } from '../instrument-units.js';
import { Resolver } from '../fill-defaults.js';
import { type ScenarioInput, scenarioSchema } from '../schema.js';
import { trustWrittenUnits } from '../warnings/unit-warnings.js';
import { nameAmong, nearestName, PENDULUM_KEYS } from './loose-spelling.js';
import { type Findings, readTree, badFile } from './locate-messages.js';
import { type Content, parseTree } from './parse-yaml.js';
import type { Entry, Mapping, Node } from './document-tree.js';
import { sliderErrorsOf } from '../presentation/sliders.js';

export interface ScenarioFile {
  /** In the canonical form, as the master's calls take it. */
  scenario: ScenarioInput;
  expect?: Expectations;
  writtenUnits?: WrittenUnits;
  /** Each of the form "FILE:LINE: message". */
  warnings: string[];
}

export const scenarioFileSchema = objectOf({
  ...scenarioSchema.shape,
  expect: expectationsSchema.optional(),
  $schema: z.string({ error: 'the place of a JSON Schema' }).describe('For editors only').optional(),
});

/** As a program gives it, in plain numbers. */
export type ScenarioWithExpect = ScenarioInput & { expect?: z.input<typeof expectationsSchema> };

const FILE_FIELDS = Object.keys(scenarioFileSchema.shape);

/** Reads JSON or YAML. Throws an INVALID_ARGUMENT with a line for each error; `fileName` is only for messages. */
export function parseScenario(content: string | Uint8Array, fileName = 'scenario'): ScenarioFile {
  const { file, errors } = inspectScenario(content, fileName);
  if (!file) throw badFile(errors);
  return file;
}

/** There is either a file or errors. */
export function inspectScenario(content: Content, fileName: string): Findings & { file?: ScenarioFile } {
  const { root, problems } = parseTree(content, fileName);
  if (root?.kind === 'scalar') {
    problems.error(
      root.offset,
      'this is not a scenario; it must have fields such as "maxTime: 10", with a space after the colon, or list pendulums',
    );
  }
  const fields = root && root.kind !== 'scalar' && readTree(inFullForm(root), scenarioFileSchema, problems, relate);
  const [errors, warnings] = [problems.errors(), problems.warnings()];
  if (!fields || problems.hasErrors) return { errors, warnings };
  const { expect, ...scenario } = fields;
  delete scenario.$schema;
  trustWrittenUnits(scenario, problems.doubtedPaths);
  return {
    errors,
    warnings,
    file: { scenario, ...(expect && { expect }), writtenUnits: problems.writtenUnits, warnings },
  };
}

function relate({ expect, ...fields }: z.output<typeof scenarioFileSchema>, written: WrittenUnits): Findings {
  const resolver = Resolver.trustingUnits();
  const scenario = resolver.scenario(fields);
  return {
    errors: resolver.errors.concat(
      instrumentUnitErrors(fields, written),
      sliderErrorsOf(fields, written),
      expect ? expectationErrors(expect, scenario) : [],
    ),
    warnings: resolver.warnings,
  };
}

/** A bare list lists pendulums. A pendulum's fields at the top, in a file that lists none, are a single pendulum. */
function inFullForm(root: Node): Mapping {
  const { offset } = root;
  const listing = (value: Node): Entry => ({ key: 'pendulums', offset, value });
  if (root.kind !== 'mapping') return { kind: 'mapping', offset, entries: [listing(root)] };

  const names = [...FILE_FIELDS, ...PENDULUM_KEYS];
  // A valid file has no more, and a wrong one is not worth the guessing.
  if (root.entries.length > 2 * names.length) return root;
  const meant = root.entries.map(({ key }) => nameAmong(key, names) ?? nearestName(key, names) ?? '');
  const own = root.entries.filter((_, index) => PENDULUM_KEYS.includes(meant[index]));
  if (own.length === 0 || meant.includes('pendulums')) return root;
  const others = root.entries.filter((entry) => !own.includes(entry));
  return { ...root, entries: [...others, listing({ kind: 'mapping', offset: own[0].offset, entries: own })] };
}
