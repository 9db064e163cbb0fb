// The layout of the doubles in an order's updates and an answer's flights.

/** Where each field lies in an update. */
export const FIELD = {
  row: 0,
  id: 1,
  pivotX: 2,
  pivotY: 3,
  angle: 4,
  angularVelocity: 5,
  length: 6,
  mass: 7,
  gravity: 8,
  damping: 9,
  torque: 10,
  radius: 11,
} as const;
export const DOUBLES_PER_UPDATE = 12;

/** The angle, the angular velocity and ∫ω²dt at a tick's end. */
export const DOUBLES_PER_FLIGHT = 3;
