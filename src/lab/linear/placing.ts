// A scene at a state of its model, and what its bodies touch there.
import { Manifold } from '../../core/collision/geometry/manifold.js';
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import { Simulation } from '../../core/engine/simulation.js';
import { isArm } from '../../core/model/cart-fields.js';
import { type BodyId, describeBody } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import { describePair } from '../../core/model/state-types.js';
import { briefly, nameOf, SI_UNITS } from './names.js';
import { smoothed } from './prepare-scenario.js';

/** cm or rad. */
const TOUCHING = 1e-6;

/** The values are in SI units, by name. */
export function placedAt(scenario: Scenario, values: Partial<Record<string, number>>): Scenario {
  const placed = <Body extends { id: BodyId }>(body: Body): Body => {
    const fields = Object.entries(SI_UNITS).flatMap(([field, unit]) => {
      const value = values[nameOf(body.id, field)];
      return value === undefined ? [] : [[field, unit.startsWith('m') ? CM_PER_METRE * value : value] as const];
    });
    return { ...body, ...Object.fromEntries(fields) };
  };
  return { ...scenario, pendulums: scenario.pendulums.map(placed), carts: scenario.carts.map(placed) };
}

export function contactWarnings(start: Scenario, placed: Scenario): string[] {
  const contacts = placed.onCollision === 'pass-through' ? [] : [...touchingBobs(placed), ...reachedStops(placed)];
  return [...contacts, ...reachedPegs(start, placed)].map((contact) => `${contact}, and that contact is left out`);
}

function touchingBobs(placed: Scenario): string[] {
  const { world } = Simulation.load(smoothed(placed));
  const { bodies } = world;
  const manifold = new Manifold(bodies);
  return bodies.pendulumSlots.flatMap((a, place) =>
    bodies.slots.slice(place + 1).flatMap((b) => {
      const gapCm = bodies.mayTouch(a, b) ? manifold.measure(a, b, 0).points[0].gap : Infinity;
      if (gapCm > TOUCHING) return [];
      return `${describePair(world.pairOf(a, b))} ${gapCm < -TOUCHING ? `overlap by ${briefly(-gapCm)} cm` : 'touch'} here`;
    }),
  );
}

function reachedStops({ pendulums, carts }: Scenario): string[] {
  const reached = (body: BodyId, value: number, field: string, least = -Infinity, most = Infinity) =>
    Object.entries({ min: value - least, max: most - value }).flatMap(([end, gap]) =>
      gap > TOUCHING ? [] : `${describeBody(body)} is ${gap < -TOUCHING ? 'beyond' : 'at'} its ${end}${field} here`,
    );
  return [
    ...pendulums.flatMap(({ id, angle, parent, minAngle, maxAngle }) =>
      reached(id, angle - (pendulums.find((each) => each.id === parent)?.angle ?? 0), 'Angle', minAngle, maxAngle),
    ),
    ...carts.flatMap((cart) =>
      isArm(cart)
        ? reached(cart.id, cart.angle ?? 0, 'Angle', cart.minAngle, cart.maxAngle)
        : reached(cart.id, cart.position, 'Position', cart.minPosition, cart.maxPosition),
    ),
  ];
}

/** Those that a string meets on its way from the start. */
function reachedPegs(start: Scenario, { pendulums, pegs = [] }: Scenario): string[] {
  return pendulums.flatMap(({ id, string, parent, cart, pivotX, pivotY, angle, length, stretch = 0 }, place) => {
    if (!string || (parent ?? cart) !== undefined) return [];
    const startAngle = start.pendulums[place].angle;
    return pegs.flatMap((peg) => {
      const [x, y] = [peg.x - pivotX, pivotY - peg.y];
      const offMiddle = Math.acos(Math.cos(Math.atan2(x, y) - (angle + startAngle) / 2));
      const isMet = Math.hypot(x, y) < length + stretch && offMiddle <= Math.abs(angle - startAngle) / 2 + TOUCHING;
      return isMet ? `the string of pendulum ${id} is at or beyond peg ${JSON.stringify(peg.id)} here` : [];
    });
  });
}
