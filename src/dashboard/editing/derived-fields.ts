// The fields whose default follows from others: a pivot's height and a spring's rest length. The master spells them
// out, but where the file left them out they must go on following, as they do in a sweep of that file.
import { linked } from '../../core/dynamics/check-scenario-joins.js';
import type { Scenario } from '../../core/model/scenario.js';
import { partIdsIn, pendulumIdsIn } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';

export interface Derived {
  pendulumIds: number[];
  springIds: string[];
}

export function derivedIn(file: ScenarioInput): Derived {
  const { defaults, pendulums = [], springs = [] } = file;
  return {
    pendulumIds: pendulumIdsIn(file).filter((_, place) => (pendulums[place].pivotY ?? defaults?.pivotY) === undefined),
    springIds: partIdsIn(file, 'spring').filter((_, place) => springs[place].restLength === undefined),
  };
}

/** One that an edit has since set stays. */
export function withoutDerived(scenario: Scenario, derived: Derived | undefined): ScenarioInput {
  const [pendulumIds, springIds] = [new Set(derived?.pendulumIds), new Set(derived?.springIds)];
  const loose = scenario.springs.map((spring) => ({ ...spring, restLength: undefined }));
  const relaxed = springIds.size > 0 ? linked({ ...scenario, springs: loose }).springs : [];
  const relaxedCm = new Map(relaxed.map(({ id, restLength }) => [id, restLength]));
  return {
    ...scenario,
    pendulums: scenario.pendulums.map((each) =>
      pendulumIds.has(each.id) && each.pivotY === each.length ? { ...each, pivotY: undefined } : each,
    ),
    springs: scenario.springs.map((each, place) =>
      springIds.has(each.id) && each.restLength === relaxedCm.get(each.id) ? loose[place] : each,
    ),
  };
}
