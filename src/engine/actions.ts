import {
  describeSubject,
  kindOf,
  type Action,
  type ActionByKind,
  type EventKind,
  type Subject,
} from '../model/event-kinds.js';
import { LIMITS } from '../model/limits.js';
import type { Pendulum } from '../model/scenario.js';
import { tooFast } from '../dynamics/simple/pace-limit.js';
import type { World } from './world.js';

/** Each changes the world; or changes nothing, and returns why. */
const ACTS: { [Kind in EventKind]: (world: World, details: ActionByKind[Kind]) => string | undefined } = {
  push: (world, { pendulum, angle = 0, angularVelocity = 0 }) =>
    change(world, pendulum, (before) => ({
      ...before,
      angle: before.angle + angle,
      angularVelocity: before.angularVelocity + angularVelocity,
    })),
  set: (world, { pendulum, ...fields }) => change(world, pendulum, (before) => ({ ...before, ...fields })),
  addPendulum(world, pendulum) {
    const { id } = pendulum;
    if (world.bodies.slotOf(id) !== undefined) return `there is already a ${describeSubject({ noun: 'pendulum', id })}`;
    if (world.bodies.pendulumCount >= LIMITS.pendulums)
      return `there are already ${LIMITS.pendulums} pendulums, which is the most allowed`;
    world.putPendulum(pendulum);
    return undefined;
  },
  removePendulum: (world, { pendulum }) => remove(world, { noun: 'pendulum', id: pendulum }),
  addObstacle(world, obstacle) {
    const { id } = obstacle;
    if (world.bodies.slotOf(id) !== undefined)
      return `there is already an ${describeSubject({ noun: 'obstacle', id })}`;
    if (world.bodies.obstacleCount >= LIMITS.obstacles)
      return `there are already ${LIMITS.obstacles} obstacles, which is the most allowed`;
    world.addObstacle(obstacle);
    return undefined;
  },
  removeObstacle: (world, { obstacle }) => remove(world, { noun: 'obstacle', id: obstacle }),
  // It acts on the clock, which is the simulation's.
  pause: () => undefined,
};

/** Carries out an event's change to the world; or changes nothing, and returns why. */
export function act(world: World, action: Action): string | undefined {
  const actAs = <Kind extends EventKind>(kind: Kind, details?: ActionByKind[Kind]) =>
    details && ACTS[kind](world, details);
  const kind = kindOf(action);
  return actAs(kind, action[kind]);
}

function remove(world: World, body: Subject): string | undefined {
  const slot = world.bodies.slotOf(body.id);
  if (slot === undefined) return `there is no ${describeSubject(body)}`;
  world.remove(slot);
  return undefined;
}

function change(world: World, id: number, changed: (before: Pendulum) => Pendulum): string | undefined {
  const slot = world.bodies.slotOf(id);
  if (slot === undefined) return `there is no ${describeSubject({ noun: 'pendulum', id })}`;
  const before = world.pendulumIn(slot);
  const after = changed(before);
  const problem = tooFast(after);
  // An event that changes nothing must not cut the step, which would show in the last bits.
  if (problem === undefined && JSON.stringify(after) !== JSON.stringify(before)) world.changePendulum(slot, changed);
  return problem;
}
