// Each message begins with its path.
import { problemOfParameterName } from '../formula/names.js';
import { forcesAddedBy } from '../model/event-kinds.js';
import { leavesOfForce } from '../model/force.js';
import { problemOfParametersIn } from '../model/linkage/force-problems.js';
import type { Scenario } from '../model/scenario.js';
import { describeValue } from './input-checks.js';

export function parameterErrorsOf({ parameters = {}, events }: Scenario): string[] {
  const names = Object.keys(parameters);
  const misnamed = names.flatMap((name) => {
    const problem = problemOfParameterName(name);
    return problem ? `parameters: ${describeValue(name)} cannot be a parameter: ${problem}` : [];
  });
  const unknown = events.flatMap((event, index) => {
    const problem = problemOfParametersIn(event, names);
    return problem ? `events[${index}].${problem}` : [];
  });
  return [...misnamed, ...unknown];
}

export function unusedParametersOf({ parameters, forces = [], events }: Scenario): string[] {
  if (!parameters) return [];
  const unused = new Set(Object.keys(parameters));
  for (const force of forces.concat(forcesAddedBy(events)))
    for (const leaf of leavesOfForce(force)) if (leaf.kind === 'parameter') unused.delete(leaf.name);
  return [...unused].map((name) => `parameters.${name} is in no formula, so it does nothing`);
}
