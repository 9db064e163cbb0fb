import { type Command, InvalidArgumentError, Option } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import { openScenarioFile, SCENARIO_FILE_HELP } from '../args/scenario-arguments.js';
import { addParameters, flag, option, optionalArgument, repeatedOption } from '../args/typed-parameters.js';
import { spanOptions } from '../args/from-to-options.js';
import { wholeFrom } from '../args/value-parsers.js';
import { requireSeparateFiles, STANDARD_OUTPUT } from '../output/file-or-stdout.js';
import { figureOptions, figurePathIn } from '../output/figure-file.js';
import type { JunitCase } from '../output/junit.js';
import { warningLines } from '../output/format-reports.js';
import { endingAt, MAX_TIME } from '../run/max-time.js';
import { CONTROLLER_OPTIONS } from '../run/controller-options.js';
import { SCHEDULER_OPTIONS } from './scheduler-options.js';
import { SWING } from '../run/swing-option.js';
import {
  DEFAULT_RUNS,
  MEASURES,
  MOST_JOBS,
  MOST_RUNS,
  MOST_SEED,
  requireFitting,
  type Shard,
} from '../../lab/sweeps/options.js';
import { ONE_PENDULUM } from '../../lab/default-scenario.js';
import { QUESTION_OPTIONS, requireSectionToPlot } from '../run/question-options.js';

export function addSweepCommand(program: Command): void {
  const command = program
    .command('sweep')
    .description(
      'run a scenario over the values of one or two fields, or over draws of many, on all cores, into a table, a CSV or a figure',
    );
  const readValues = addParameters(command, {
    file: optionalArgument(`${SCENARIO_FILE_HELP} (default: one pendulum of 50 cm, for 60 s)`, String),
    vary: repeatedOption(
      'field=from..to:step',
      'a field of every pendulum (length), of the one with an id (1.mass, 0.sensor.noise), of the scenario (restitution, control.rate), ' +
        'of carts, springs or pegs (cart.force, spring.ID.stiffness, peg.ID.y), or a name in parameters; numbers may have units, ' +
        'the default step is a tenth of the range, and field=a,b,c is a list',
      String,
    ),
    scatter: repeatedOption(
      'field=from..to',
      'draw a field, named as for --vary, evenly; field=mean+-sd or field=mean+-5% draws it normally',
      String,
    ),
    runs: option('n', `draws, for each combination in --vary (default: ${DEFAULT_RUNS})`, wholeFrom(1, MOST_RUNS)),
    seed: option('n', 'of the draws (default: 0)', wholeFrom(0, MOST_SEED)),
    check: flag("judge each run by the file's expect, report the pass rate, and exit 1 if any failed"),
    worst: option('path', 'with --check, save the run of the least margin as a scenario', String),
    junit: option('path', 'with --check, write a JUnit report with a test case for each run', String),
    maxTime: MAX_TIME,
    swing: SWING,
    section: flag('give the state once a drive cycle, in place of the swings'),
    ...QUESTION_OPTIONS,
    ...spanOptions('take a section, or a max, min or rms,'),
    csv: option('path', 'write the CSV there (default: standard output, unless that is a terminal)', String),
    ...figureOptions(
      'the measure against the field, a heat map for two, with --check the runs that passed and failed, or with --section the bifurcation diagram',
    ),
    measure: repeatedOption(
      'formula',
      'a column, of which the first is drawn: a formula of the final state, which may hold time, max(…), min(…) and rms(…); ' +
        `or ${Object.keys(MEASURES).join(', ')} (default: period, a section's angle, or with --until the time)`,
      String,
    ),
    ...CONTROLLER_OPTIONS,
    carry: flag('go up the range and down again, each run starting where the last ended'),
    ...SCHEDULER_OPTIONS,
    shard: option('k/n', 'run only part k of n, counted from 1', parseShard),
    jobs: option('n', 'runs at a time (default: one for each core)', wholeFrom(1, MOST_JOBS)),
    json: flag('print the rows as JSON, one a line'),
  });
  // Whoever knows it from `run` will try it here.
  command.addOption(new Option('--lyapunov').hideHelp()).on('option:lyapunov', () => {
    throw badInput('--lyapunov is an option of `pendulum run`; a sweep takes --measure lyapunov');
  });
  command.action(async () => {
    const { file, ...given } = readValues();
    const options = { ...given, figure: figurePathIn(given) };
    const { csv, figure, json, maxTime, check, worst, junit } = options;
    if (!check && (worst ?? junit) !== undefined)
      throw badInput(`${worst === undefined ? '--junit' : '--worst'} needs --check`);
    requireFitting(options);
    requireSectionToPlot(options);
    await requireSeparateFiles(file, {
      '--csv': csv,
      '--figure': figure,
      '--worst': worst,
      '--junit': junit,
      '--json': json && STANDARD_OUTPUT,
    });
    const run = async (onCases?: (cases: JunitCase[]) => Promise<void>) => {
      const opened = file === undefined ? { scenario: ONE_PENDULUM, warnings: [] } : await openScenarioFile(file);
      const ending = endingAt(opened, maxTime);
      for (const line of warningLines(ending.warnings)) console.error(line);
      await (await import('./sweep.js')).sweep(ending, options, onCases);
    };
    if (junit === undefined) await run();
    // Untimed, so that it too has the same bytes wherever the runs are made.
    else await (await import('../output/junit-file.js')).withJunitFile(junit, file ?? 'sweep', run, { isTimed: false });
  });
}

function parseShard(text: string): Shard {
  const [part, partCount] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).slice(1).map(Number);
  if (part >= 1 && part <= partCount) return { part, partCount };
  throw new InvalidArgumentError('It must be K/N, with K from 1 to N, such as 2/8.');
}
