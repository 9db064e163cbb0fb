import type { Command } from 'commander';
import { badInput, PendulumError } from '../../model/errors.js';
import { openScenarioFile, SCENARIO_FILE_HELP, withWarningsOf } from '../args/documents.js';
import { warningLines } from '../output/format-reports.js';
import { endingAt, MAX_TIME, refuseEndless } from './max-time.js';
import { print, ReaderGone, requireSeparateFiles, STANDARD_OUTPUT } from '../output/destination.js';
import { addParameters, argument, flag, option, repeatedOption } from '../args/parameters.js';
import { checkOf, reportVerdicts } from './expectations.js';
import { formatSummary } from './summary.js';
import { address, quantity, whole } from '../args/values.js';

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description("run a scenario flat out to its maxTime, and print the result with each pendulum's period");
  const readValues = addParameters(command, {
    file: argument(SCENARIO_FILE_HELP, String),
    maxTime: MAX_TIME,
    csv: option('path', 'write the trajectory as CSV; "-" prints it in place of the summary', String),
    rate: option('Hz', 'samples a simulated second in the CSV (default: 60)', quantity('Hz')),
    svg: option('path', 'plot angle against time as SVG; "-" prints it in place of the summary', String),
    pendulum: repeatedOption('id', 'put only this pendulum in the CSV and the plot', whole),
    server: option('host:port', 'run on the cluster with this master, not in this process', address),
    json: flag('print the final state, the warnings and the collisions as JSON'),
  });
  command.action(async () => {
    const { file, json, maxTime, ...options } = readValues();
    const { csv, svg, rate, pendulum } = options;
    if (rate !== undefined && csv === undefined) throw badInput('--rate needs --csv');
    if (pendulum && (csv ?? svg) === undefined) {
      throw badInput('--pendulum needs --csv or --svg');
    }
    await requireSeparateFiles(file, { '--csv': csv, '--svg': svg, '--json': json && STANDARD_OUTPUT });
    const opened = endingAt(await openScenarioFile(file), maxTime);
    refuseEndless(opened.scenario);
    const check = await checkOf(opened, options.server);
    const { runAndRecord } = await import('./run-and-record.js');
    const running = runAndRecord(opened.scenario, options, check).catch((error: unknown) => {
      if (!check || !(error instanceof ReaderGone)) throw error;
      throw new PendulumError('CANCELLED', 'the reader has gone, so the expectations were not checked');
    });
    const result = withWarningsOf(opened, await running);
    const expectations = check?.verdicts(result);
    try {
      if ([csv, svg].includes(STANDARD_OUTPUT)) for (const line of warningLines(result.warnings)) console.error(line);
      else await print(`${json ? JSON.stringify({ ...result, expectations }, null, 2) : formatSummary(result)}\n`);
    } finally {
      // A failed expectation counts although the reader has gone.
      reportVerdicts(expectations);
    }
  });
}
