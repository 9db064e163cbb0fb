import type { Command } from 'commander';
import { SCENARIO_FILE_HELP } from '../args/scenario-arguments.js';
import {
  addParameters,
  argument,
  flag,
  option,
  optionOrFlag,
  remainingArguments,
  repeatedOption,
} from '../args/typed-parameters.js';
import { spanOptions } from '../args/from-to-options.js';
import { decimal, whole, wholeFrom } from '../args/value-parsers.js';
import { requireSeparateFiles, STANDARD_OUTPUT } from '../output/file-or-stdout.js';
import { figureOptions, figurePathIn } from '../output/figure-file.js';
import { USUALLY_FITTED } from '../../lab/default-scenario.js';

const DEFAULT_FREE = USUALLY_FITTED.join();

export function addFitCommand(program: Command): void {
  const command = program
    .command('fit')
    .description(
      'find the fields that make a model follow a recording of a real pendulum, or g from a table of periods',
    );
  const column = (what: string) =>
    repeatedOption('column', `${what}, by heading or by number from 1; one for each pendulum`, String);
  const readValues = addParameters(command, {
    data: argument(
      'a table of times and values, as a tracker, a phone or a spreadsheet writes it, in text or .xlsx; "-" is standard input',
      String,
    ),
    more: remainingArguments(
      `more recordings, to be fitted together, and last ${SCENARIO_FILE_HELP} (default: one pendulum)`,
      String,
    ),
    free: optionOrFlag(
      'fields',
      `the fields to find, such as length,1.mass,spring.stiffness, or names in parameters; with none it only compares (default: ${DEFAULT_FREE}). A table of periods gives gravity, and can add an offset to its lengths`,
    ),
    time: option('column', 'the time, by heading or by number from 1', String),
    angle: column('the angle'),
    velocity: column('the angular velocity'),
    acceleration: column('the acceleration along the string, with or without gravity'),
    x: column("the bob's x"),
    y: column("the bob's y, with --x"),
    length: option('column', 'the length, in a table of periods', String),
    period: repeatedOption('column', 'the timed swings, in a table of periods; one for each trial', String),
    swings: option('count', 'how many swings, there and back, each of those times is of; or a heading', String),
    amplitude: option('angle', 'of those swings: a column, or one angle such as 20deg (default: small)', String),
    unit: option('unit', 'of those columns, such as deg, rad/s, g, cm or px, if their headings have none', String),
    timeUnit: option('unit', 'of the time, such as ms, if its heading has none', String),
    frameRate: option('rate', 'frames in a second, for frame numbers or for times that are rounded', decimal),
    countsPerTurn: option('count', 'of an encoder whose counts are the angle', decimal),
    sheet: repeatedOption('sheet', "a workbook's sheet, by name or by number from 1", String),
    run: option('number', "fit only this one of a file's runs, from 1 (default: all together)", wholeFrom(1)),
    pendulum: repeatedOption('id', "the scenario's pendulum that a column is of (default: the first, in order)", whole),
    arm: repeatedOption('id', "the scenario's arm that a column is of; arms' columns come last", String),
    ...spanOptions('fit'),
    ...figureOptions('the data, the model and the residuals'),
    save: option('path', 'write the fitted scenario, as JSON if the path ends in .json and otherwise as YAML', String),
    json: flag('print the parameters, the RMS and the warnings as JSON'),
  });
  command.action(async () => {
    const { data, more, free, ...given } = readValues();
    const options = {
      ...given,
      paths: [data, ...more],
      figure: figurePathIn(given),
      free: free?.split(/[,\s]+/).filter(Boolean),
    };
    const outputs = { '--figure': options.figure, '--save': options.save, 'the result': STANDARD_OUTPUT };
    for (const path of options.paths)
      await requireSeparateFiles(path, outputs, path === data ? 'the recording' : 'an input');
    await (await import('./fit-files.js')).fitFiles(options);
  });
}
