// What the peers share. They are tuned for bodies of 0.1 to 10 units, so a unit here is 10 cm.
export const CM_PER_UNIT = 10;
export const GRAVITY = 981 / CM_PER_UNIT;
export const RADIUS = 2 / CM_PER_UNIT;
export const TICK_SECONDS = 1 / 60;

/** Where a pendulum's bob starts, and how it moves. Pivots are at y = 0. */
export function placed({ pivotX, length, angle, angularVelocity }) {
  const rod = length / CM_PER_UNIT;
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return {
    rod,
    pivot: { x: pivotX / CM_PER_UNIT, y: 0 },
    position: { x: pivotX / CM_PER_UNIT + rod * sin, y: -rod * cos },
    velocity: { x: rod * angularVelocity * cos, y: rod * angularVelocity * sin },
  };
}

/** The inverse of `placed`. */
export function swingOf({ pivotX, length }, position, velocity) {
  const angle = Math.atan2(position.x - pivotX / CM_PER_UNIT, -position.y);
  const speed = velocity.x * Math.cos(angle) + velocity.y * Math.sin(angle);
  return { angle, angularVelocity: (speed * CM_PER_UNIT) / length };
}
