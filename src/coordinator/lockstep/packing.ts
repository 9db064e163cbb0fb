// The layout of the doubles in an order's updates and an answer's flights.

/** An update is a row number followed by these. */
export const ROW_FIELDS = [
  'id',
  'pivotX',
  'pivotY',
  'angle',
  'angularVelocity',
  'length',
  'mass',
  'gravity',
  'damping',
  'torque',
  'radius',
] as const;
export const DOUBLES_PER_UPDATE = 1 + ROW_FIELDS.length;

/** The angle, the angular velocity and ∫ω²dt at a tick's end. */
export const DOUBLES_PER_FLIGHT = 3;
