// Changes from outside to what acts on a world's bodies: its formulas, their parameters, and its pegs.
import { minus, norm, type Vector } from '../basics/physics/vector.js';
import { slotsOfAccessory } from '../dynamics/assembly/group-joined-bodies.js';
import { keyOfAccessory } from '../dynamics/bodies/bodies.js';
import { accessoryOfForce, forceOfAccessory } from '../dynamics/bodies/force-records.js';
import type { Force, Parameters } from '../model/force.js';
import type { Peg } from '../model/scenario.js';
import type { World } from './world.js';

/** A string's wraps are counted from its pivot, and so rounded. */
const SAME_PLACE_CM = 1e-6;

/** Adds it or replaces it whole. */
export function putForce(world: World, force: Force): void {
  world.putAccessory(accessoryOfForce(force, world.parameters));
}

export function removeForce(world: World, id: string): void {
  const accessory = world.bodies.accessories.get(keyOfAccessory({ kind: 'force', id }));
  if (accessory) world.removeAccessory(accessory);
}

/** They must include all that the forces name. */
export function setParameters(world: World, parameters: Parameters): void {
  const { bodies } = world;
  world.parameters = parameters;
  bodies.latestRevision++;
  const changed = [...bodies.accessories.values()]
    .filter(({ formula, fields }) => formula && Object.keys(fields).some((name) => fields[name] !== parameters[name]))
    .map((accessory) => accessoryOfForce(forceOfAccessory(accessory), parameters));
  world.edit(
    changed.map((each) => slotsOfAccessory(bodies, each)[0]),
    [],
    () => {
      for (const each of changed) bodies.putAccessory(each, world.atSeconds);
      return [];
    },
  );
}

/** Or changes nothing, and returns why. */
export function setPegs(world: World, pegs: readonly Peg[]): string | undefined {
  const { bodies, atSeconds } = world;
  const strings = [...bodies.fittings.keys()].filter(
    (slot) => bodies.givenIn(slot)('string') !== 0 && !bodies.mounts.has(slot),
  );
  const isAt = (point: Vector) => (peg: Peg) => norm(minus(peg, point)) <= SAME_PLACE_CM;
  for (const slot of strings) {
    const lost = bodies
      .assemblyOf(slot)
      ?.wrapsAt(slot, atSeconds)
      .find((point) => !pegs.some(isAt(point)));
    if (lost)
      return `the string of pendulum ${bodies.rank[slot]} is caught on peg ${JSON.stringify(bodies.pegs.find(isAt(lost))?.id)} just then`;
  }
  bodies.latestRevision++;
  world.changeSetting({ pegs }, strings);
  return undefined;
}
