// What a fit may change: the fields that were asked for, and always how the motion starts.
import { LocalEngine } from '../runs/in-process-engine.js';
import { badInput } from '../../core/basics/errors.js';
import type { Scenario } from '../../core/model/scenario.js';
import {
  missingOwnerOf,
  parseTarget,
  partIdsIn,
  pendulumIdsIn,
  type Target,
  targetOf,
} from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { numberNamed } from '../../core/model/part-fields.js';

const MOST_UNKNOWNS = 60;
export const STARTING_FIELDS = ['angle', 'angularVelocity'];

export interface Unknown extends Target {
  /** As the scenario has it. */
  given: number;
}

export function unknownsOf(input: ScenarioInput, names: readonly string[], measuredIds: readonly number[]): Unknown[] {
  const {
    scenario,
    world: { bodies },
  } = new LocalEngine(input).simulation;
  // Those whose motion shows in the measured ones'.
  const moving = new Set(
    measuredIds.flatMap((id) =>
      bodies.slotsWith(bodies.slotOf(id) ?? 0).flatMap((slot) => (bodies.rails.has(slot) ? [] : bodies.rank[slot])),
    ),
  );
  const ids = pendulumIdsIn(input).filter((id) => moving.has(id));
  const asked = names.flatMap((name) => eachOwn(input, targetNamed(input, name), ids));
  const starts = ids.flatMap((id) => STARTING_FIELDS.map((field) => targetNamed(input, `${id}.${field}`)));
  const isAlone = scenario.pendulums.length === 1;
  const targets = [...asked, ...starts].map((target) =>
    isAlone && typeof target.owner === 'number' ? targetOf({ ...target, owner: 'all' }) : target,
  );
  const distinct = [...new Map(targets.map((target) => [target.name, target])).values()];
  if (distinct.length > MOST_UNKNOWNS)
    throw badInput(
      `with the starting states there are ${distinct.length} unknowns; a fit takes at most ${MOST_UNKNOWNS}`,
    );
  return distinct.map((target) => ({ ...target, given: valueIn(scenario, target) }));
}

function targetNamed(input: ScenarioInput, name: string): Target {
  const target = parseTarget(name);
  if ('problem' in target) throw badInput(`--free has ${JSON.stringify(name)}; ${target.problem}`);
  const problem = target.field === 'maxTime' ? 'the recording gives the time' : missingOwnerOf(input, target);
  if (problem) throw badInput(`--free has ${JSON.stringify(name)}, but ${problem}`);
  return target;
}

/** A field with no id is found for each body apart. Gravity is the same for all. */
function eachOwn(input: ScenarioInput, target: Target, pendulumIds: number[]): Target[] {
  const { owner, partId, field } = target;
  if (owner === 'all' && field !== 'gravity') return pendulumIds.map((id) => targetOf({ ...target, owner: id }));
  if ((owner !== 'cart' && owner !== 'spring') || partId !== undefined) return [target];
  const ids = partIdsIn(input, owner);
  return ids.length > 1 ? ids.map((id) => targetOf({ ...target, partId: id })) : [target];
}

function valueIn(scenario: Scenario, { name, owner, partId, field }: Target): number {
  const id = typeof owner === 'number' ? owner : partId;
  const bodies = owner === 'cart' || owner === 'spring' ? scenario[`${owner}s`] : scenario.pendulums;
  const holder = owner === 'scenario' ? scenario : bodies.find((body) => id === undefined || body.id === id);
  const value = holder && numberNamed(holder, field);
  if (typeof value === 'number') return value;
  throw badInput(`--free has ${JSON.stringify(name)}, which the scenario leaves out; give it a first guess there`);
}
