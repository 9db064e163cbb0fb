// What a fit may change: the fields that were asked for, and always how the motion starts.
import { LocalEngine } from '../runs/in-process-engine.js';
import { badInput } from '../../core/basics/errors.js';
import { slotOfBody } from '../../core/engine/find-in-world.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import {
  isPartNoun,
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
const SWING_STARTS = ['angle', 'angularVelocity'];
const STRETCH_STARTS = ['stretch', 'stretchVelocity'];
export const STARTING_FIELDS = [...SWING_STARTS, ...STRETCH_STARTS];

export interface Unknown extends Target {
  /** As the scenario has it. */
  given: number;
}

export function unknownsOf(input: ScenarioInput, names: readonly string[], measuredIds: readonly BodyId[]): Unknown[] {
  const {
    scenario,
    world: { bodies },
  } = new LocalEngine(input).simulation;
  // Those whose motion shows in the measured ones'.
  const moving = new Set(
    measuredIds.flatMap((id) =>
      bodies.slotsWith(slotOfBody(bodies, id)).flatMap((slot) => (bodies.isPendulum(slot) ? bodies.rank[slot] : [])),
    ),
  );
  const ids = pendulumIdsIn(input).filter((id) => moving.has(id));
  const asked = names.flatMap((name) => eachOwn(input, targetNamed(input, name), ids));
  const elasticIds = new Set(scenario.pendulums.flatMap(({ id, stiffness }) => (stiffness ? id : [])));
  const starts = ids.flatMap((id) =>
    (elasticIds.has(id) ? STARTING_FIELDS : SWING_STARTS).map((field) => targetNamed(input, `${id}.${field}`)),
  );
  // An arm's starting angle would only stand in for its sensor's zero.
  const armStarts = measuredIds.flatMap((id) =>
    typeof id === 'string' ? targetNamed(input, `cart.${id}.angularVelocity`) : [],
  );
  const isAlone = scenario.pendulums.length === 1;
  const targets = [...asked, ...starts, ...armStarts].map((target) =>
    isAlone && typeof target.owner === 'number' ? targetOf({ ...target, owner: 'all' }) : target,
  );
  const distinct = [
    ...new Map(targets.map((target) => [target.owner === 'parameters' ? target.field : target.name, target])).values(),
  ];
  if (distinct.length > MOST_UNKNOWNS)
    throw badInput(
      `with the starting states there are ${distinct.length} unknowns; a fit takes at most ${MOST_UNKNOWNS}`,
    );
  return distinct.map((target) => ({ ...target, given: valueIn(scenario, target) }));
}

function targetNamed(input: ScenarioInput, name: string): Target {
  const target = parseTarget(name, input);
  if ('problem' in target) throw badInput(`--free has ${JSON.stringify(name)}; ${target.problem}`);
  const problem = target.field === 'maxTime' ? 'the recording gives the time' : missingOwnerOf(input, target);
  if (problem) throw badInput(`--free has ${JSON.stringify(name)}, but ${problem}`);
  // The sensors' zeros and scale are listed under such names.
  return target.owner === 'parameters' && /^(zero[XY]?|pixelScale)$/.test(name)
    ? { ...target, name: target.field }
    : target;
}

/** A field with no id is found for each body apart. Gravity is the same for all. */
function eachOwn(input: ScenarioInput, target: Target, pendulumIds: number[]): Target[] {
  const { owner, partId, field } = target;
  if (owner === 'all' && field !== 'gravity') return pendulumIds.map((id) => targetOf({ ...target, owner: id }));
  if (!isPartNoun(owner) || partId !== undefined) return [target];
  const ids = partIdsIn(input, owner);
  if (ids.length > 1) return ids.map((id) => targetOf({ ...target, partId: id }));
  // Under the name that it has as a measured arm's start, so that it is not found twice.
  return [field === 'angularVelocity' ? targetOf({ ...target, partId: ids[0] }) : target];
}

function valueIn(scenario: Scenario, { name, owner, partId, field }: Target): number {
  const id = typeof owner === 'number' ? owner : partId;
  const bodies: { id: number | string }[] = isPartNoun(owner) ? (scenario[`${owner}s`] ?? []) : scenario.pendulums;
  const holder = owner === 'scenario' ? scenario : bodies.find((body) => id === undefined || body.id === id);
  const value = owner === 'parameters' ? scenario.parameters?.[partId ?? ''] : holder && numberNamed(holder, field);
  if (typeof value === 'number') return value;
  if (STARTING_FIELDS.includes(field)) return 0;
  throw badInput(`--free has ${JSON.stringify(name)}, which the scenario leaves out; give it a first guess there`);
}
