// What lies where in the compiled programs' workspace, for one topology. dynamics/assembly/flight/kernel-pair-plan.ts writes it:
// a head, and then the lists that it points to. All numbers but counts, flags and addresses are cells.
import { PLAN_LENGTH } from '../../memory-layout.js';

class Plan {
  seconds!: i32;
  excess!: i32;
  last!: i32;
  lastButOne!: i32;
  workCount!: i32;
  /** Addresses. Each list ends where the next begins. */
  coordinates!: i32;
  oscillators!: i32;
  signs!: i32;
  steadyWorks!: i32;
  summands!: i32;
  end!: i32;
}

export const plan = changetype<Plan>(memory.data(4 * PLAN_LENGTH, 4));

export class Coordinate {
  /** It holds the slots until the flight begins. */
  position!: i32;
  velocity!: i32;
  sin!: i32;
  cos!: i32;
  speed!: i32;
  isAngle!: i32;
  /** Its cells among the flight's own. */
  slots!: i32;
  topSpeed!: i32;
  topAcceleration!: i32;
}

export class Oscillator {
  hertz!: i32;
  phase!: i32;
  sin!: i32;
  cos!: i32;
}

/** `way` is the sign of a joint's speed. The other side's velocity is −1 if it has none. */
export class Sign {
  way!: i32;
  speed!: i32;
  velocity!: i32;
  otherVelocity!: i32;
}

export class SteadyWork {
  work!: i32;
  sign!: i32;
  input!: i32;
  speed!: i32;
}

/** `work` is −1 for all but the last of a sum, and `product` is −1 if `a` is 1. */
export class Summand {
  work!: i32;
  scale!: i32;
  a!: i32;
  b!: i32;
  product!: i32;
  lead!: i32;
}
