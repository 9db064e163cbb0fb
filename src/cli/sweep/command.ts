import type { Command } from 'commander';
import { openScenarioFile, SCENARIO_FILE_HELP } from '../args/documents.js';
import { warningLines } from '../output/format-reports.js';
import { endingAt, MAX_TIME } from '../run/max-time.js';
import { requireSeparateFiles, STANDARD_OUTPUT } from '../output/destination.js';
import { addParameters, flag, option, optionalArgument, repeatedOption } from '../args/parameters.js';
import { wholeFrom } from '../args/values.js';

const MOST_JOBS = 256;

export function addSweepCommand(program: Command): void {
  const command = program
    .command('sweep')
    .description('run a scenario over a range of one or two fields, on all cores, into a CSV');
  const readValues = addParameters(command, {
    file: optionalArgument(`${SCENARIO_FILE_HELP} (default: one pendulum of 50 cm, for 60 s)`, String),
    vary: repeatedOption(
      'field=from..to:step',
      'a field of every pendulum (length), of the one with an id (1.mass), of the scenario (restitution), ' +
        'or of carts or springs (cart.force, spring.ID.stiffness); ' +
        'numbers may have units, and the default step is a tenth of the range',
      String,
    ),
    maxTime: MAX_TIME,
    csv: option('path', 'write the CSV there (default: standard output)', String),
    jobs: option('n', 'runs at a time (default: one for each core)', wholeFrom(1, MOST_JOBS)),
    json: flag('print the rows as JSON, one a line'),
  });
  command.action(async () => {
    const { file, vary = [], json = false, csv = json ? undefined : STANDARD_OUTPUT, jobs, maxTime } = readValues();
    await requireSeparateFiles(file, { '--csv': csv, '--json': json ? STANDARD_OUTPUT : undefined });
    const opened = file === undefined ? { scenario: { pendulums: [{}] }, warnings: [] } : await openScenarioFile(file);
    const { scenario, warnings } = endingAt(opened, maxTime);
    for (const line of warningLines(warnings)) console.error(line);
    const { sweep } = await import('./sweep.js');
    await sweep(scenario, { ranges: vary, csv, json, jobs, isEndGiven: maxTime !== undefined });
  });
}
