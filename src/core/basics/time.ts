export const TICKS_PER_SECOND = 60;
export const TICK_SECONDS = 1 / TICKS_PER_SECOND;

// Time counts in thirds of a nanosecond, in which both a tick and any decimal amount down to 1 ns are whole.
export const THIRDS_PER_SECOND = 3e9;
export const THIRDS_PER_TICK = THIRDS_PER_SECOND / TICKS_PER_SECOND;

/** A simulated time, or an amount of it. `thirds` is below a tick, and is whole except at the instant of a contact. */
export interface Instant {
  readonly tick: number;
  readonly thirds: number;
}

/** Where to move to. With `seconds`, the time that a user gave for it, a collision reported at that time ends the move. */
export interface Target extends Instant {
  readonly seconds?: number;
}

export const TIME_ZERO: Instant = { tick: 0, thirds: 0 };
export const NEVER: Instant = { tick: Infinity, thirds: 0 };
export const ONE_TICK: Instant = { tick: 1, thirds: 0 };

function carried(tick: number, thirds: number): Instant {
  const wholeTicks = Math.floor(thirds / THIRDS_PER_TICK);
  return { tick: tick + wholeTicks, thirds: thirds - wholeTicks * THIRDS_PER_TICK };
}

export function instantOf(seconds: number): Instant {
  const whole = Math.floor(seconds);
  return carried(whole * TICKS_PER_SECOND, Math.round((seconds - whole) * THIRDS_PER_SECOND));
}

export function secondsOf({ tick, thirds }: Instant): number {
  return (tick * THIRDS_PER_TICK + thirds) / THIRDS_PER_SECOND;
}

/** The whole third nearest to `seconds`, among those that their own printed time leads back to. */
export function printableInstantOf(seconds: number): Instant {
  return instantOf(secondsOf(instantOf(seconds)));
}

/** Every instant that prints as `seconds`, or that it rounds to, lies between these two. */
export function instantsAround(seconds: number): [Instant, Instant] {
  const marginSeconds = 1 / THIRDS_PER_SECOND + 2 * Number.EPSILON * seconds;
  return [instantOf(Math.max(0, seconds - marginSeconds)), instantOf(seconds + marginSeconds)];
}

/** Whether it is a time that people choose, such as a tick's start or a whole microsecond, and not one that they copy. */
export function isRoundTime(seconds: number): boolean {
  const instant = instantOf(seconds);
  return instant.thirds % 1000 === 0 && secondsOf(instant) === seconds;
}

export function later(from: Instant, amount: Instant): Instant {
  return carried(from.tick + amount.tick, Math.round(from.thirds) + amount.thirds);
}

export function compareInstants(a: Instant, b: Instant): number {
  return a.tick - b.tick || a.thirds - b.thirds;
}

export function earlierOf(a: Instant, b: Instant): Instant {
  return compareInstants(a, b) <= 0 ? a : b;
}

export function laterOf(a: Instant, b: Instant): Instant {
  return compareInstants(a, b) >= 0 ? a : b;
}

export const secondsOfThirds = (thirds: number): number => thirds / THIRDS_PER_SECOND;

/** A contact at a tick's very start is dated this much later, so that the time tells whether the tick has begun. */
const LEAST_THIRDS = 1e-9;

/** The fewest thirds, as a double, that reach `seconds` into a tick: advancing by them includes a contact there. */
export function thirdsReaching(seconds: number): number {
  let thirds = Math.max(LEAST_THIRDS, seconds * THIRDS_PER_SECOND * (1 - 2 * Number.EPSILON));
  // Adding just over half a unit in the last place gives the next double.
  while (secondsOfThirds(thirds) < seconds) thirds += thirds * Number.EPSILON * 0.5001;
  return thirds;
}
