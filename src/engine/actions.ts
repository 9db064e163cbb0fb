import { LIMITS } from '../model/limits.js';
import { describeBody, type Action, type Pendulum } from '../model/scenario.js';
import { tooFast } from '../dynamics/simple/pace-limit.js';
import type { World } from './world.js';

/** Carries out an event's change to the world; or changes nothing, and returns why. */
export function act(world: World, action: Action): string | undefined {
  const { bodies } = world;
  const { push, set, addPendulum, removePendulum, addObstacle, removeObstacle } = action;
  if (push) {
    return change(world, push.pendulum, (before) => ({
      ...before,
      angle: before.angle + (push.angle ?? 0),
      angularVelocity: before.angularVelocity + (push.angularVelocity ?? 0),
    }));
  }
  if (set) {
    const { pendulum, ...fields } = set;
    return change(world, pendulum, (before) => ({ ...before, ...fields }));
  }
  if (addPendulum) {
    if (bodies.slotOf(addPendulum.id) !== undefined) return `there is already a ${describeBody(addPendulum.id)}`;
    if (bodies.pendulumCount >= LIMITS.pendulums)
      return `there are already ${LIMITS.pendulums} pendulums, which is the most allowed`;
    world.putPendulum(addPendulum);
  }
  if (addObstacle) {
    if (bodies.slotOf(addObstacle.id) !== undefined) return `there is already an ${describeBody(addObstacle.id)}`;
    if (bodies.obstacleCount >= LIMITS.obstacles)
      return `there are already ${LIMITS.obstacles} obstacles, which is the most allowed`;
    world.addObstacle(addObstacle);
  }
  const removedId = removePendulum?.pendulum ?? removeObstacle?.obstacle;
  if (removedId !== undefined) {
    const slot = bodies.slotOf(removedId);
    if (slot === undefined) return `there is no ${describeBody(removedId)}`;
    world.remove(slot);
  }
  return undefined;
}

function change(world: World, id: number, changed: (before: Pendulum) => Pendulum): string | undefined {
  const slot = world.bodies.slotOf(id);
  if (slot === undefined) return `there is no ${describeBody(id)}`;
  const before = world.pendulumIn(slot);
  const after = changed(before);
  const problem = tooFast(after);
  // An event that changes nothing must not cut the step, which would show in the last bits.
  if (problem === undefined && JSON.stringify(after) !== JSON.stringify(before)) world.changePendulum(slot, changed);
  return problem;
}
