import type { State } from '../../../core/model/state-types.js';
import { roundedUp } from '../../../lab/scene/rounded-up.js';

export interface Span {
  fromSeconds: number;
  toSeconds: number;
}

/** A run without end grows in steps, so that the marks do not creep. */
export function spanOf({ retainedFrom, time, maxTime, nextEvent }: State): Span {
  if (maxTime > retainedFrom) return { fromSeconds: retainedFrom, toSeconds: Math.max(maxTime, time) };
  const reachSeconds = Math.max(time, nextEvent?.event.time ?? 0) - retainedFrom;
  return { fromSeconds: retainedFrom, toSeconds: retainedFrom + roundedUp(Math.max(10, 1.05 * reachSeconds)) };
}

export function shareOf({ fromSeconds, toSeconds }: Span, seconds: number): number {
  return (seconds - fromSeconds) / (toSeconds - fromSeconds);
}

export function ticksOf({ fromSeconds, toSeconds }: Span, mostCount: number): number[] {
  const stepSeconds = roundedUp((toSeconds - fromSeconds) / Math.max(1, mostCount));
  const first = Math.ceil(fromSeconds / stepSeconds - 1e-9);
  const count = Math.floor(toSeconds / stepSeconds + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, index) => Number(((first + index) * stepSeconds).toPrecision(12)));
}
