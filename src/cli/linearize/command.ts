import { type Command, InvalidArgumentError } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import { SCENARIO_FILE_HELP } from '../args/scenario-arguments.js';
import { addParameters, argument, flag, option, repeatedOption } from '../args/typed-parameters.js';
import { choiceOf, quantity } from '../args/value-parsers.js';
import { figureOptions, figurePathIn } from '../output/figure-file.js';
import { requireSeparateFiles, STANDARD_OUTPUT } from '../output/file-or-stdout.js';

const listIn = (text: string): string[] => text.split(',').map((name) => name.trim());

function setting(text: string): [field: string, value: string] {
  const at = text.lastIndexOf('=');
  if (at < 1) throw new InvalidArgumentError('It must be FIELD=VALUE, such as 0.angle=180deg.');
  return [text.slice(0, at), text.slice(at + 1)];
}

export function addLinearizeCommand(program: Command): void {
  const command = program
    .command('linearize')
    .description('find the equilibrium nearest the start, and the linear model and the modes about it');
  const readValues = addParameters(command, {
    file: argument(SCENARIO_FILE_HELP, String),
    at: repeatedOption('field=value', 'set a field or a parameter first, such as 0.angle=180deg', setting),
    atStart: flag('take the start as it is, though it is no equilibrium'),
    withoutForces: flag("leave out all the scenario's forces, such as a controller"),
    withoutForce: repeatedOption('id', 'leave out the force with this id', listIn),
    input: repeatedOption('name', "such as 0.torque or cart.trolley.force (default: the actuators')", listIn),
    output: repeatedOption('name', "a state, such as 0.angle (default: the sensors', or else all)", listIn),
    rate: option('Hz', 'give A and B from one sample to the next, with the inputs held', quantity('Hz')),
    ...figureOptions('the mode shapes or the response'),
    plot: option('kind', 'what the figure shows: modes or bode (default: modes)', choiceOf(['modes', 'bode'] as const)),
    json: flag('print the model as JSON, in SI units'),
  });
  command.action(async () => {
    const { file, at = [], atStart, withoutForces, withoutForce, input, output, rate, ...shown } = readValues();
    const figure = figurePathIn(shown);
    if (shown.plot && figure === undefined) throw badInput('--plot needs --figure');
    if (withoutForces && withoutForce) throw badInput('give --without-forces or --without-force, not both');
    if (shown.log)
      throw badInput("--log does not apply: mode shapes have no axes, and a Bode plot's are logarithmic already");
    await requireSeparateFiles(file, { '--figure': figure, 'the result': STANDARD_OUTPUT });
    const request = {
      at: Object.fromEntries(at),
      atStart,
      withoutForces: withoutForces ?? withoutForce?.flat(),
      inputs: input?.flat(),
      outputs: output?.flat(),
      rate,
    };
    await (await import('./linearize-file.js')).linearizeFile(file, request, shown);
  });
}
