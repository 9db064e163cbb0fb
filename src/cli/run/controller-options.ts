import { option } from '../args/typed-parameters.js';
import { positiveSeconds } from '../args/value-parsers.js';

export const CONTROLLER_OPTIONS = {
  controller: option(
    'command',
    'start this program for each run; it reads each sample, and prints a command, as a line of JSON',
    String,
  ),
  wait: option('time', 'how long to wait for a controller, or for one of its answers (default: 30 s)', positiveSeconds),
};
