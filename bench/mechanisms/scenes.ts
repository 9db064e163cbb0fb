const range = (count) => Array.from({ length: count }, (_, index) => index);

const LINKS = [
  { angle: 2, length: 100, mass: 1 },
  { angle: 2.5, length: 80, mass: 0.7 },
  { angle: 1, length: 60, mass: 0.5 },
];

/** Chaotic, and each from a start of its own. */
export const chainsOf = (count, linkCount) =>
  range(count).map((index) => LINKS.slice(0, linkCount).map((link) => ({ ...link, angle: link.angle + index / 1000 })));

const hung =
  (linkCount, fields = {}) =>
  (count) => ({
    pendulums: chainsOf(count, linkCount).flatMap((chain, index) =>
      chain.map((link, depth) => ({
        ...link,
        ...fields,
        ...(depth > 0 ? { parent: index * linkCount + depth - 1 } : { pivotX: 600 * index }),
      })),
    ),
  });

/** Two metres of it, let go from nearly level, one metre above the floor. */
export const LANDING_CHAIN = {
  maxTime: 0,
  onCollision: 'bounce',
  restitution: 0.3,
  pendulums: range(20).map((id) => ({
    ...(id > 0 ? { parent: id - 1 } : { pivotY: 100 }),
    length: 10,
    mass: 0.1,
    angle: 1.5,
  })),
  obstacles: [{ vertices: [-500, 500].map((x) => ({ x, y: 0 })) }],
};

/** By their number of mechanisms, or of pendulums in the row. The first two are copies of a reference case. */
export const SCENES = {
  'link-double': (count) => ({
    pendulums: range(count).flatMap((index) => [
      { pivotX: 400 * index, angle: 2, length: 100 },
      { parent: 2 * index, angle: 2.5, length: 80, mass: 0.7 },
    ]),
  }),
  'cart-pole': (count) => ({
    carts: range(count).map((index) => ({ id: `cart-${index}`, mass: 1, force: 0.5 })),
    pendulums: range(count).map((index) => ({
      cart: `cart-${index}`,
      pivotX: 400 * index,
      angle: Math.PI - 0.05,
      length: 100,
      mass: 0.1,
      massOffset: 50,
      inertia: 0.1 / 12,
      gravity: 9.8,
    })),
  }),
  lone: hung(1),
  drag: hung(1, { drag: 0.02 }),
  'two-links': hung(2),
  'three-links': hung(3),
  springs: (count) => ({
    pendulums: range(count).map((index) => ({ pivotX: 40 * index, angle: 0.2 * Math.sin(index * index) })),
    springs: range(count - 1).map((index) => ({ pendulum: index, otherPendulum: index + 1, stiffness: 6 })),
  }),
};

export const scenarioOf = (scene, count) => ({ maxTime: 0, onCollision: 'pass-through', ...SCENES[scene](count) });
