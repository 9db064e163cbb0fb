'use lanes';

/** Two bodies' states at one moment, as basics/physics/body-motion.ts has one. */
class Motions {
  angle!: number;
  velocity!: number;
  sin!: number;
  cos!: number;
  squares!: number;
}

/** The one that every flight moves on in place, and that the JavaScript reads. */
export const motion = changetype<Motions>(memory.data(offsetof<Motions>(), 16));
