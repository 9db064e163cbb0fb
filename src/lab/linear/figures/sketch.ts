// Where the parts of a mechanism are, in cm. An arm's circle is unrolled into a rail.
import { isArm } from '../../../core/model/cart-fields.js';
import type { Pendulum, Scenario } from '../../../core/model/scenario.js';
import type { Point } from '../../figures/figure.js';
import { nameOfBody } from '../names.js';

export type Segment = readonly [Point, Point];

export interface Sketch {
  rods: Segment[];
  /** Also rods that stretch. */
  springs: Segment[];
  bobs: Point[];
  /** Joints, and the ends of bare rods. */
  pins: Point[];
  fixings: Point[];
  /** From each cart's first pivot to its last. */
  carts: Segment[];
}

/** Of the bodies that have these names, and the carts that they hang from. */
export function sketchOf({ pendulums, carts, springs }: Scenario, bodyNames: ReadonlySet<string>): Sketch {
  const shown = pendulums.filter(({ id }) => bodyNames.has(nameOfBody(id)));
  const byId = new Map(shown.map((pendulum) => [pendulum.id, pendulum]));
  const travelOf = (id?: string): number => {
    const cart = carts.find((each) => each.id === id);
    return !cart ? 0 : isArm(cart) ? (cart.armLength ?? 0) * (cart.angle ?? 0) : cart.position;
  };
  const pivotOf = ({ parent, cart, pivotX, pivotY }: Pendulum): Point => {
    const holder = byId.get(parent ?? NaN);
    return holder ? alongRod(holder, 0) : [pivotX + travelOf(cart), pivotY];
  };
  const alongRod = (pendulum: Pendulum, fromBobCm: number): Point => {
    const { angle, length, stretch = 0 } = pendulum;
    const [[x, y], reach] = [pivotOf(pendulum), length + stretch - fromBobCm];
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  };
  const rodOf = (pendulum: Pendulum): Segment => [pivotOf(pendulum), alongRod(pendulum, 0)];
  const tied = springs.flatMap(({ pendulum, otherPendulum, anchor = { x: 0, y: 0 }, offset }) => {
    const [one, other] = [byId.get(pendulum), byId.get(otherPendulum ?? NaN)];
    if (!one) return [];
    const ends: Segment = [alongRod(one, offset), other ? alongRod(other, offset) : [anchor.x, anchor.y]];
    return { ends, isAnchored: !other };
  });
  return {
    rods: shown.filter(({ stiffness }) => !stiffness).map(rodOf),
    springs: [...shown.filter(({ stiffness }) => stiffness).map(rodOf), ...tied.map(({ ends }) => ends)],
    bobs: shown.filter(({ mass }) => mass > 0).map((pendulum) => alongRod(pendulum, 0)),
    pins: shown.flatMap(rodOf),
    fixings: [
      ...shown.filter(({ parent, cart }) => (parent ?? cart) === undefined).map(pivotOf),
      ...tied.filter(({ isAnchored }) => isAnchored).map(({ ends }) => ends[1]),
    ],
    carts: carts.flatMap(({ id }): Segment[] => {
      const pivots = shown
        .filter(({ cart }) => cart === id)
        .map(pivotOf)
        .sort((p, q) => p[0] - q[0]);
      if (pivots.length > 0) return [[pivots[0], pivots[pivots.length - 1]]];
      return bodyNames.has(nameOfBody(id))
        ? [
            [
              [travelOf(id), 0],
              [travelOf(id), 0],
            ],
          ]
        : [];
    }),
  };
}
