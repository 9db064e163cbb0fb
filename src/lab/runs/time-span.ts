// The part of a run that is looked at.
import { badInput } from '../../core/basics/errors.js';

export interface TypedTime {
  seconds: number;
  /** Empty if it had none. */
  unit: string;
}

export interface TimeSpan {
  from?: TypedTime;
  to?: TypedTime;
}

export function spanWithin({ from, to }: TimeSpan, maxTime: number): { fromTime: number; toTime: number } {
  const [fromTime, toTime] = [from?.seconds ?? 0, to?.seconds ?? maxTime];
  for (const [name, time] of Object.entries({ '--from': fromTime, '--to': toTime })) {
    if (time < 0 || time > maxTime)
      throw badInput(`${name} is ${time} s, but the run is from 0 to ${maxTime} s; --max-time gives it another end`);
  }
  if (fromTime >= toTime) throw badInput(`--from is ${fromTime} s; it must be before the end, at ${toTime} s`);
  return { fromTime, toTime };
}
