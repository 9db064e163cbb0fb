// A tick cannot be interrupted, so its loops count their work and give up past a budget. The count only ever refuses:
// no result depends on it. Replays run without a budget, since they repeat what one has already let through.
import { PendulumError } from './errors.js';
import { LIMITS } from './limits.js';

/** In units of work, each of which is about a nanosecond of one core. */
export const COST = {
  /** One part of a flight that had to be divided. */
  flightPiece: 130,
  /** One term of a mechanism's series, for one entry of its mass matrix. */
  seriesTerm: 60,
  /** Building the program of a new topology, for one such entry. */
  programEntry: 30_000,
  boxTest: 4,
  gap: 200,
  /** Added to a gap for each vertex of the two shapes. */
  vertex: 250,
  /** One contact in one pass of a solver. */
  row: 40,
  /** One contact in one linear solve. */
  equation: 500,
  product: 3,
  /** Reading, checking and storing one body, event or vertex. */
  item: 6_000,
} as const;

/** The most work in one go on a thread that many simulations share. */
export const LIGHT_ALLOWANCE = 3e7;

/** The work is within the limits, but is to be done on another thread. What it was changing is left half changed. */
export class TooHeavy extends Error {}

/** Beyond V8's small integers. To pass their end midway would throw away the compiled code of every loop that counts. */
const FIRST_COUNT = 2 ** 32;

const meter = { spent: FIRST_COUNT, limit: Infinity, allowance: Infinity };

/** Runs synchronous work, in which a budget is no more than `units`, and running out of that is `TooHeavy`. */
export function withinAllowance<Result>(units: number, work: () => Result): Result {
  const before = meter.allowance;
  meter.allowance = units;
  try {
    return work();
  } finally {
    meter.allowance = before;
  }
}

/** Call before work that does not count itself. Infinity stands for any that is too long for the allowance. */
export function foresee(units: number): void {
  if (units > meter.allowance) throw new TooHeavy();
}

export function spend(units: number): void {
  if ((meter.spent += units) > meter.limit) giveUp();
}

/** Only differences mean anything. */
export const spentWork = (): number => meter.spent;

/** Runs synchronous work. If it throws for its cost, whatever it was changing is left half changed. */
export function withinBudget<Result>(work: () => Result): Result {
  if (meter.limit !== Infinity) return work();
  // Starts again long before a sum of doubles would drop small terms.
  if (meter.spent > 2 ** 50) meter.spent = FIRST_COUNT;
  meter.limit = meter.spent + Math.min(LIMITS.workPerTick, meter.allowance);
  try {
    return work();
  } finally {
    meter.limit = Infinity;
  }
}

function giveUp(): never {
  foresee(LIMITS.workPerTick);
  throw new PendulumError(
    'RESOURCE_EXHAUSTED',
    'one tick of this scene takes more work than is allowed; slow its pendulums, move them apart, or set onCollision to "pass-through"',
  );
}
