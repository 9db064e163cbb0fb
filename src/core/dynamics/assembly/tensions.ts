// The tension in each rod or string whose length can change. It depends on the accelerations, so the mechanism's program
// is run once from the pose.
import { Motion } from '../../basics/physics/body-motion.js';
import { CM_PER_METRE } from '../../basics/physics/unit-factors.js';
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import { Gearing, type Pose } from '../../parts/pose.js';
import type { OutsideForce } from '../mechanism.js';
import { flight, type Flier } from './flight/fly-in-pieces.js';

const tip = new Motion();
const gearing = new Gearing();

/** N, by the pendulum's slot. There are none where a flight cannot begin. */
export function tensionsIn(flier: Flier, pose: Pose, outside: readonly OutsideForce[]): Map<number, number> {
  const { coordinates, extensibleLinks } = flier.structure;
  const forces = coordinates.map(() => 0);
  for (const { slot, point, force } of outside) {
    const touched = coordinates[flier.bodies.coordinateIndex[slot]];
    const { pivotX, pivotY } = pose.tipOf(touched, tip);
    if (touched.isAngle) forces[touched.index] += (point.x - pivotX) * force.y - (point.y - pivotY) * force.x;
    for (let next: Coordinate | undefined = touched; next; next = next.holder) {
      const { x, y, length } = next.gearIn(pose, gearing);
      forces[next.index] += length * (force.x * x + force.y * y);
    }
  }
  if (!flight.expand(flier, pose, forces)) return new Map();
  // Adding 0 turns −0 into 0.
  const tensions = extensibleLinks.map(
    ({ slot, outputs }) => [slot, flight.lane.term(outputs.tension, 0) / CM_PER_METRE + 0] as const,
  );
  return new Map(tensions.filter(([, tension]) => Number.isFinite(tension)));
}
