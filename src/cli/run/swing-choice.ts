import { option } from '../args/parameters.js';
import { choiceOf } from '../args/values.js';
import { SWING_CHOICES } from '../../lab/measures/swing-choice.js';

export const SWING = option(
  'which',
  'the swing to measure: last (the default), first, or all',
  choiceOf(SWING_CHOICES),
);
