// --from and --to.
import { unitWrittenIn } from '../../core/scenario/units.js';
import type { TypedTime } from '../../lab/runs/time-span.js';
import { option } from './typed-parameters.js';
import { seconds } from './value-parsers.js';

const typedTime = (text: string): TypedTime => ({ seconds: seconds(text), unit: unitWrittenIn(text) });

export const spanOptions = (what: string) => ({
  from: option('time', `${what} from this time on; in s, or with a unit`, typedTime),
  to: option('time', `${what} up to this time`, typedTime),
});
