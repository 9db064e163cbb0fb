// --from and --to.
import { badInput } from '../../core/basics/errors.js';
import { unitWrittenIn } from '../../core/scenario/units.js';
import { option } from './parameters.js';
import { seconds } from './values.js';

export interface TypedTime {
  seconds: number;
  /** Empty if it had none. */
  unit: string;
}

export interface TimeSpan {
  from?: TypedTime;
  to?: TypedTime;
}

const typedTime = (text: string): TypedTime => ({ seconds: seconds(text), unit: unitWrittenIn(text) });

export const spanOptions = (what: string) => ({
  from: option('time', `${what} from this time on; in s, or with a unit`, typedTime),
  to: option('time', `${what} up to this time`, typedTime),
});

export function spanWithin({ from, to }: TimeSpan, maxTime: number): { fromTime: number; toTime: number } {
  const [fromTime, toTime] = [from?.seconds ?? 0, to?.seconds ?? maxTime];
  for (const [name, time] of Object.entries({ '--from': fromTime, '--to': toTime })) {
    if (time < 0 || time > maxTime)
      throw badInput(`${name} is ${time} s, but the run is from 0 to ${maxTime} s; --max-time gives it another end`);
  }
  if (fromTime >= toTime) throw badInput(`--from is ${fromTime} s; it must be before the end, at ${toTime} s`);
  return { fromTime, toTime };
}
