import { CORE_SCHEMA, dump } from 'js-yaml';
import type { Scenario } from '../../model/scenario.js';

/** YAML that reads back to the same bits. */
export function scenarioText(scenario: Scenario): string {
  return dump(scenario, { schema: CORE_SCHEMA, noRefs: true });
}
