const LENGTH_CM = 50;

/** Every advance is a multiple of this. By the end of the first, the bobs have reached each other. */
export const STRIDE_TICKS = 30;

const rowOf = (count, spacingCm) =>
  Array.from({ length: count }, (_, index) => ({
    pivotX: spacingCm * index,
    length: LENGTH_CM,
    angle: 0,
    angularVelocity: 1.3 * Math.sin(index * index),
  }));

/** Lists of pendulums, by their number. In a row, about one in twenty collides in each tick; `free` ones pass through. */
export const SCENES = {
  row: (count) => rowOf(count, 10),
  free: (count) => rowOf(count, 10),
  apart: (count) => rowOf(count, 200),
};

export const scenarioOf = (pendulums, onCollision = 'bounce') => ({ maxTime: 0, onCollision, pendulums });

/** For each unit of inertia. */
export function energyOf(swings) {
  const stiffness = 981 / LENGTH_CM;
  return swings.reduce(
    (sum, { angle, angularVelocity }) => sum + angularVelocity ** 2 / 2 + stiffness * (1 - Math.cos(angle)),
    0,
  );
}
