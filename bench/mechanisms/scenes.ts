const range = (count) => Array.from({ length: count }, (_, index) => index);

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
  springs: (count) => ({
    pendulums: range(count).map((index) => ({ pivotX: 40 * index, angle: 0.2 * Math.sin(index * index) })),
    springs: range(count - 1).map((index) => ({ pendulum: index, otherPendulum: index + 1, stiffness: 6 })),
  }),
};

export const scenarioOf = (scene, count) => ({ maxTime: 0, onCollision: 'pass-through', ...SCENES[scene](count) });
