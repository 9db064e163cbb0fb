// A blow on a bob or a cart, as the events that change every speed of its mechanism as the blow would.
import { refusal } from '../../core/basics/errors.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import { BySlot } from '../../core/dynamics/sparse-vector.js';
import { slotOfBody } from '../../core/engine/find-in-world.js';
import { Simulation } from '../../core/engine/simulation.js';
import { type BodyId, describeBody } from '../../core/model/control-loop-types.js';
import type { Action } from '../../core/model/scenario.js';
import type { Scenery } from '../runs/scenery.js';
import { paidOutCmOf } from '../scene/link-geometry.js';
import { type Moment, poseOf } from '../scene/pose.js';
import { scenarioOfMoment } from './scenario-of-moment.js';

const RIGID = { string: undefined, stretch: undefined, stretchVelocity: undefined, snapRestitution: undefined };

/**
 * The impulse is along `kickCmPerSecond`, and so large that a body that is free to go that way gains about that speed.
 * So a gram and a tonne are equally easy to push.
 */
export function actionsOfBlow(moment: Moment, scenery: Scenery, body: BodyId, kickCmPerSecond: Vector): Action[] {
  const scenario = scenarioOfMoment(poseOf(moment, scenery), { ...scenery, springs: [], forces: [] });
  // The blow is over before a pump has moved, and a taut string bears it as a rod does.
  const pendulums = scenario.pendulums.map((each) => {
    const isTaut = each.string && !each.stiffness && (each.stretch ?? 0) >= 0;
    const length = paidOutCmOf({ ...each, x: 0, y: 0 }, moment.time);
    return { ...each, length, pump: undefined, ...(isTaut && RIGID) };
  });
  const { bodies } = Simulation.load({ ...scenario, pendulums }).world;
  const slot = slotOfBody(bodies, body);
  const mechanism = bodies.mechanismOf(slot);
  const struck = pendulums.find(({ id }) => id === body);

  function responseTo({ x, y }: Vector): { changes: BySlot; mobility: number } {
    const [levers, changes] = [new BySlot(), new BySlot()];
    if (struck) mechanism.addPivotLevers(slot, 0, x, y, levers);
    levers.add(slot, bodies.length[slot] * (struck ? x * Math.cos(struck.angle) + y * Math.sin(struck.angle) : x));
    mechanism.applyInverseMass(slot, levers, 'impulse', changes);
    return { changes, mobility: levers.slots.reduce((sum, each) => sum + levers.get(each) * changes.get(each), 0) };
  }
  const mobility = responseTo({ x: 1, y: 0 }).mobility + responseTo({ x: 0, y: 1 }).mobility;
  if (!(mobility > 0))
    throw refusal(`${describeBody(body)} is a servo, which goes only where it is told; push a bob instead`);
  const { changes } = responseTo({ x: kickCmPerSecond.x / mobility, y: kickCmPerSecond.y / mobility });

  const ofPendulums = moment.pendulums.flatMap(({ id: pendulum, stretchVelocity = 0 }): Action[] => {
    const own = slotOfBody(bodies, pendulum);
    const [angularVelocity, outward] = [changes.get(own), changes.get(bodies.fittingOf(own, 'stretch') ?? NaN)];
    return [
      ...(angularVelocity === 0 ? [] : [{ push: { pendulum, angularVelocity } }]),
      ...(outward === 0 ? [] : [{ set: { pendulum, stretchVelocity: stretchVelocity + outward } }]),
    ];
  });
  const ofCarts = moment.carts.flatMap(({ id: cart, velocity, angularVelocity }): Action[] => {
    const change = changes.get(slotOfBody(bodies, cart));
    const speed =
      angularVelocity === undefined ? { velocity: velocity + change } : { angularVelocity: angularVelocity + change };
    return change === 0 ? [] : [{ setCart: { cart, ...speed } }];
  });
  return [...ofCarts, ...ofPendulums];
}
