import { option } from '../args/typed-parameters.js';
import { choiceOf } from '../args/value-parsers.js';
import { SWING_CHOICES } from '../../lab/measures/first-last-or-all.js';

export const SWING = option(
  'which',
  'the swing to measure: last (the default), first, or all',
  choiceOf(SWING_CHOICES),
);
