import { type Command, InvalidArgumentError } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import { unitWrittenIn } from '../../core/scenario/units.js';
import { DEFAULTS, MOST_IN_A_SET, requireOneKind } from '../../lab/class-sets/options.js';
import { MOST_SEED } from '../../lab/sweeps/options.js';
import { SCENARIO_FILE_HELP } from '../args/scenario-arguments.js';
import { addParameters, argument, flag, option, repeatedOption } from '../args/typed-parameters.js';
import { quantity, seconds, wholeFrom } from '../args/value-parsers.js';
import { MAX_TIME } from '../run/max-time.js';

/** More is no sensor's noise, so a number with no unit was meant as degrees. */
const MOST_BARE_NOISE_RAD = 0.05;

const countOption = (name: 'copies' | 'swings' | 'trials', help: string) =>
  option('n', `${help}, up to ${MOST_IN_A_SET[name]} (default: ${DEFAULTS[name]})`, wholeFrom(1, MOST_IN_A_SET[name]));

export function addMeasureCommand(program: Command): void {
  const command = program
    .command('measure')
    .description(
      "write a different recording for each student, through the scenario's sensors, or a table of timed swings; and an answer key",
    );
  const readValues = addParameters(command, {
    file: argument(SCENARIO_FILE_HELP, String),
    out: option('folder', 'where to write them; it must not hold an earlier set', String),
    copies: countOption('copies', 'students'),
    scatter: repeatedOption(
      'field=from..to',
      'draw a field for each student, as a sweep does; field=mean+-sd draws it normally',
      String,
    ),
    seed: option('n', "of the draws and the errors (default: the scenario's seed, or 0)", wholeFrom(0, MOST_SEED)),
    noise: option('angle', 'give every pendulum a sensor with this noise, such as 0.5deg', parseNoise),
    rate: option('Hz', 'readings a second (default: control.rate, or 60)', quantity('Hz')),
    maxTime: MAX_TIME,
    lengths: option(
      'from..to:step',
      'write tables of timed swings at these lengths, such as 20cm..1m:20cm or 30,50,80',
      String,
    ),
    swings: countOption('swings', 'swings in each timing'),
    trials: countOption('trials', 'timings of each length'),
    stopwatchError: option(
      'time',
      `the standard deviation of a timing, which is then rounded to 0.01 s (default: ${DEFAULTS.stopwatchErrorSeconds}s)`,
      seconds,
    ),
    json: flag("print the files' paths and drawn values as JSON"),
  });
  command.action(async () => {
    const { out, ...request } = readValues();
    requireOneKind(request);
    if (!out || out === '-') throw badInput('give --out a folder to write the files in, such as --out class');
    await (await import('./measure-file.js')).measureFile(out, request);
  });
}

function parseNoise(text: string): number {
  const rad = quantity('rad')(text);
  if (rad < 0) throw new InvalidArgumentError('It must not be below 0.');
  if (rad <= MOST_BARE_NOISE_RAD || unitWrittenIn(text)) return rad;
  throw new InvalidArgumentError(`It looks like degrees; write ${text}deg, or ${text}rad if that is meant.`);
}
