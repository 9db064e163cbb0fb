// A joint may not be put outside its limits. It can be there all the same, by a hair as it presses on one or far under
// pass-through, and then takes any change that does not make that worse.
import type { Action } from '../event-kinds.js';
import type { Pendulum } from '../pendulum-fields.js';
import { pendulumAfter, pendulumPushed } from '../set-and-unset.js';
import type { Lookup } from './join-problems.js';
import { childrenOf, sceneWith, type Scene } from './scene.js';

/** Of the largest angle involved. 50° less 20° is not quite 30° in radians. */
const ROUNDING = 8 * Number.EPSILON;

interface Joint {
  pendulum: Pendulum;
  parentAngle: number;
}

export const hasLimits = ({ minAngle, maxAngle }: { minAngle?: number; maxAngle?: number }): boolean =>
  (minAngle ?? maxAngle) !== undefined;

function jointOf(pendulum: Pendulum, scene?: Lookup): Joint {
  const parent = pendulum.parent === undefined ? undefined : scene?.pendulum(pendulum.parent);
  return { pendulum, parentAngle: parent?.angle ?? 0 };
}

function excessOf({ pendulum, parentAngle }: Joint, limit: 'minAngle' | 'maxAngle'): number {
  const bound = pendulum[limit];
  if (bound === undefined) return 0;
  return Math.max(0, (limit === 'maxAngle' ? 1 : -1) * (pendulum.angle - parentAngle - bound));
}

function problemOfJoint(joint: Joint, before?: Joint): string | undefined {
  const { angle, parent } = joint.pendulum;
  const roundingRad = ROUNDING * Math.max(Math.abs(angle), Math.abs(joint.parentAngle));
  const limit = (['minAngle', 'maxAngle'] as const).find(
    (side) => excessOf(joint, side) > roundingRad + (before?.pendulum.angle === angle ? excessOf(before, side) : 0),
  );
  if (!limit) return undefined;
  const bound = `at ${limit === 'minAngle' ? 'least' : 'most'} ${limit}, ${String(joint.pendulum[limit])} rad`;
  return parent === undefined
    ? `angle is ${angle}, which is outside its joint's limits; it must be ${bound}`
    : `angle is ${angle} and its parent's is ${joint.parentAngle}, which is outside its joint's limits; the first less the second must be ${bound}`;
}

/** The scene is needed only for a parent. */
export const problemOfStartingAngle = (pendulum: Pendulum, scene?: Lookup): string | undefined =>
  hasLimits(pendulum) ? problemOfJoint(jointOf(pendulum, scene)) : undefined;

/** Those with limits that these pendulums' angles bear on, by id. */
export function jointsAround(ids: readonly number[], scene: Scene): Map<number, Joint> {
  const pendulums = ids.flatMap((id) => [scene.pendulum(id) ?? [], childrenOf(id, scene)].flat());
  return new Map(pendulums.filter(hasLimits).map((pendulum) => [pendulum.id, jointOf(pendulum, scene)]));
}

export function problemOfJoints(before: Map<number, Joint>, after: Map<number, Joint>): string | undefined {
  for (const [id, joint] of after) {
    const problem = problemOfJoint(joint, before.get(id));
    if (problem) return `pendulum ${id}'s ${problem}`;
  }
  return undefined;
}

/** The pendulum may be new, or take the place of one. */
export const problemOfPlacing = (pendulum: Pendulum, scene: Scene): string | undefined =>
  problemOfJoints(jointsAround([pendulum.id], scene), jointsAround([pendulum.id], sceneWith(scene, pendulum)));

/** In a run, where the angles are known. */
export function problemOfLimitsAfter({ push, set, addPendulum }: Action, scene: Scene): string | undefined {
  if (addPendulum) return problemOfStartingAngle(addPendulum, scene);
  const pushed = push?.angle ? scene.pendulum(push.pendulum) : undefined;
  if (push && pushed) return problemOfPlacing(pendulumPushed(pushed, push), scene);
  if (!set || (set.angle ?? set.minAngle ?? set.maxAngle ?? set.parent ?? set.unset) === undefined) return undefined;
  const before = scene.pendulum(set.pendulum);
  return before && problemOfPlacing(pendulumAfter(before, set), scene);
}
