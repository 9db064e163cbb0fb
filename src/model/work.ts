// A tick cannot be interrupted, so its loops count their work and give up past a budget. The count only ever refuses:
// no result depends on it. Replays run without a budget, since they repeat what one has already let through.
import { PendulumError } from './errors.js';
import { LIMITS } from './limits.js';

/** In units of work, each of which is about a nanosecond of one core. */
export const COST = {
  /** One part of a flight that had to be divided. */
  flightStep: 130,
  boxTest: 4,
  gap: 200,
  /** Added to a gap for each vertex of the two shapes. */
  vertex: 250,
  /** One contact in one pass of a solver. */
  row: 40,
  /** One contact in one linear solve. */
  equation: 500,
  product: 3,
} as const;

const meter = { spent: 0, limit: Infinity };

export function spend(units: number): void {
  if ((meter.spent += units) > meter.limit) giveUp();
}

/** Only differences mean anything. */
export const spentWork = (): number => meter.spent;

/** Runs synchronous work. If it throws for its cost, whatever it was changing is left half changed. */
export function withinBudget<Result>(work: () => Result): Result {
  if (meter.limit !== Infinity) return work();
  // Starts again long before a sum of doubles would drop small terms.
  if (meter.spent > 2 ** 50) meter.spent = 0;
  meter.limit = meter.spent + LIMITS.workPerTick;
  try {
    return work();
  } finally {
    meter.limit = Infinity;
  }
}

function giveUp(): never {
  throw new PendulumError(
    'RESOURCE_EXHAUSTED',
    'one tick of this scene takes more work than is allowed; slow its pendulums, move them apart, or set onCollision to "pass-through"',
  );
}
