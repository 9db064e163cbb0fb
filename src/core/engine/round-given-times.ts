// A collision's instant lies between two whole thirds, and a double cannot hold it, so rounding its reported time could
// land just before it. A time that a user gives therefore means the last collision that is reported at that very time
// and, if there is none, the nearest whole third. Whether there is one shows only on arrival: a move that passes one
// halts there, and at its end it looks a third ahead.
import { LOCAL_FLIGHTS } from '../dynamics/begin-and-finish-tick.js';
import type { Rules } from '../model/scenario.js';
import {
  compareInstants,
  type Instant,
  instantsAround,
  isRoundTime,
  secondsOf,
  secondsOfThirds,
  type Target,
} from '../basics/time.js';
import { World } from './world.js';

/** The instant of the last collision to come that will be reported at `seconds`, which is within a third of the present. */
export function collisionAheadAt(world: World, rules: Rules, seconds: number): Instant | undefined {
  const [, limit] = instantsAround(seconds);
  const { pipeline, now } = world;
  if (rules.onCollision === 'pass-through' || secondsOf(now) > seconds) return undefined;
  const isForeseen = pipeline.isMidTick && pipeline.isSettled && limit.tick === now.tick;
  if (isForeseen && !pipeline.hasAnythingDueBy(secondsOfThirds(limit.thirds))) return undefined;

  const copy = World.restore(rules, world.snapshot());
  const { encounters } = copy.pipeline.resolver;
  if (!copy.pipeline.isSettled) copy.pipeline.settle(copy.atSeconds);
  let found: Instant | undefined;
  while (compareInstants(copy.now, limit) < 0 && secondsOf(copy.now) <= seconds) {
    encounters.length = 0;
    copy.ensureTickHasBegun(LOCAL_FLIGHTS);
    copy.moveToward(limit);
    if (encounters.length > 0 && secondsOf(copy.now) === seconds) found = copy.now;
  }
  return found;
}

/**
 * For a time still to come. A round one is taken as written: resting bodies can collide in the first moment of a step,
 * and that must not move what was planned for its start.
 */
export function targetAhead(instant: Instant, seconds: number, now: Instant): Target {
  return isRoundTime(seconds) || seconds === secondsOf(now) ? instant : { ...instant, seconds };
}
