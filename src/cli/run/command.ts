import type { Command } from 'commander';
import { badInput, PendulumError } from '../../core/basics/errors.js';
import { openScenarioFile, SCENARIO_FILE_HELP, withWarningsOf } from '../args/scenario-arguments.js';
import { warningLines } from '../output/format-reports.js';
import type { SwingChoice } from '../../lab/measures/first-last-or-all.js';
import { refuseEndless } from '../../lab/runs/run-wide-settings.js';
import { endingAt, MAX_TIME } from './max-time.js';
import { print, ReaderGone, requireSeparateFiles, STANDARD_OUTPUT } from '../output/file-or-stdout.js';
import { addParameters, argument, flag, option, repeatedOption } from '../args/typed-parameters.js';
import { checkOf, reportVerdicts } from './expectations.js';
import type { RecordingOptions } from './csv-and-figure.js';
import type { ClusterChoice } from './run-and-record.js';
import type { Verdict } from '../../core/scenario/expect/verdict.js';
import { answerLines, formatSummary } from './format-summary.js';
import { QUESTION_OPTIONS, requireSectionToPlot, type RunQuestions } from './question-options.js';
import { CONTROLLER_OPTIONS } from './controller-options.js';
import { SWING } from './swing-option.js';
import { PLOT_KINDS } from '../../lab/figures/run-plots/plot-kinds.js';
import { figureOptions, figurePathIn } from '../output/figure-file.js';
import { spanOptions } from '../args/from-to-options.js';
import { address, choiceOf, quantity, whole } from '../args/value-parsers.js';

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description("run a scenario flat out to its maxTime, and print the result with each pendulum's period");
  const readValues = addParameters(command, {
    file: argument(SCENARIO_FILE_HELP, String),
    maxTime: MAX_TIME,
    csv: option('path', 'write the trajectory as CSV; "-" prints it in place of the summary', String),
    rate: option('Hz', 'samples a simulated second in the CSV (default: 60)', quantity('Hz')),
    ...figureOptions('the plot', ', or the scene in motion as GIF'),
    plot: option('kind', `what to plot: ${PLOT_KINDS.join(', ')} (default: angle)`, choiceOf(PLOT_KINDS)),
    ...spanOptions('plot, write the CSV and take the section,'),
    swing: SWING,
    ...QUESTION_OPTIONS,
    lyapunov: flag('measure the Lyapunov exponents'),
    pendulum: repeatedOption('id', 'put only this pendulum in the CSV and the plot', whole),
    server: option('host:port', 'run on the cluster with this master, not in this process', address),
    simulation: option('name', 'with --server, run in this simulation, such as "default"', String),
    replace: flag("discard that simulation's scenario and run, if it has one"),
    ...CONTROLLER_OPTIONS,
    junit: option('path', 'write the expectations as a JUnit report', String),
    json: flag('print the final state, the warnings and the collisions as JSON'),
  });
  command.action(async () => {
    const { junit, ...given } = readValues();
    const request = { ...given, figure: figurePathIn(given, { mayBeAnimation: true }) };
    const { file, csv, figure, json } = request;
    if (junit === STANDARD_OUTPUT) throw badInput('--junit is "-"; it must be a file');
    const outputs = {
      '--csv': csv,
      '--figure': figure,
      '--json': json && STANDARD_OUTPUT,
    };
    await requireSeparateFiles(file, { '--junit': junit });
    const work = async (onVerdicts?: VerdictListener) => {
      await requireSeparateFiles(file, { ...outputs, '--junit': junit });
      await run(request, onVerdicts);
    };
    await (junit === undefined ? work() : (await import('./junit-report.js')).withJunitReport(junit, file, work));
  });
}

type VerdictListener = (verdicts: readonly Verdict[]) => Promise<void>;
type RunRequest = RecordingOptions &
  RunQuestions &
  ClusterChoice & { file: string; maxTime?: number; json?: boolean; swing?: SwingChoice };

async function run({ file, json, maxTime, ...options }: RunRequest, onVerdicts?: VerdictListener): Promise<void> {
  const { csv, figure, plot, from, to, rate, pendulum, server, simulation, replace, wait } = options;
  const { until, sectionAt, lyapunov, controller } = options;
  if (rate !== undefined && csv === undefined) throw badInput('--rate needs --csv');
  if (plot && figure === undefined) throw badInput(`--plot needs a file to draw in, such as --figure ${plot}.png`);
  if (pendulum && plot === 'energy' && csv === undefined)
    throw badInput('--pendulum does not go with --plot energy, which is that of the whole scene');
  for (const [name, value] of Object.entries({ '--pendulum': pendulum, '--from': from, '--to': to }))
    if (value && (csv ?? figure ?? (name === '--pendulum' ? undefined : sectionAt)) === undefined)
      throw badInput(`${name} needs --csv or --figure`);
  requireSectionToPlot(options);
  for (const [name, value] of Object.entries({ '--until': until, '--section-at': sectionAt, '--lyapunov': lyapunov }))
    if (value !== undefined && server !== undefined)
      throw badInput(`${name} is answered in this process, so it does not go with --server`);
  if (controller !== undefined && server !== undefined)
    throw badInput(
      '--controller needs no cluster, and with control.lockstep gives the hash that one would; leave out --server',
    );
  if (simulation !== undefined && server === undefined) throw badInput('--simulation needs --server');
  if (replace && simulation === undefined) throw badInput('--replace needs --simulation');
  const opened = endingAt(await openScenarioFile(file), maxTime);
  refuseEndless(opened.scenario);
  const hasController = server !== undefined && opened.scenario.control !== undefined;
  if (wait !== undefined && !hasController && controller === undefined)
    throw badInput('--wait needs --controller, or --server and a scenario with control');
  if (hasController && simulation === undefined)
    throw badInput(
      'the scenario has control, so its controller must know where to attach; give --simulation NAME, or --simulation default',
    );
  const check = await checkOf(opened, server);
  const { runAndRecord } = await import('./run-and-record.js');
  const running = runAndRecord(opened, options, check).catch((error: unknown) => {
    if (!check || !(error instanceof ReaderGone)) throw error;
    throw new PendulumError('CANCELLED', 'the reader has gone, so the expectations were not checked');
  });
  const result = withWarningsOf(opened, await running);
  const expectations = check?.verdicts(result);
  await onVerdicts?.(expectations ?? []);
  try {
    if ([csv, figure].includes(STANDARD_OUTPUT))
      for (const line of [...answerLines(result), ...warningLines(result.warnings)]) console.error(line);
    else
      await print(
        `${json ? JSON.stringify({ ...result, expectations }, null, 2) : formatSummary(result, options.swing)}\n`,
      );
  } finally {
    // A failed expectation counts although the reader has gone.
    reportVerdicts(expectations);
  }
}
