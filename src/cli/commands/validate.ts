import type { Command } from 'commander';
import type { ResponseOf } from '../../cluster/coordinator/api-types.js';
import { PendulumError } from '../../core/basics/errors.js';
import { mergeWarnings } from '../../core/scenario/file/merge-warnings.js';
import { EXIT_BAD_INPUT } from '../exit-codes.js';
import { warningLines } from '../output/format-reports.js';
import { addQuery } from './define-master-command.js';
import { remainingArguments } from '../args/typed-parameters.js';

type Report = ResponseOf<'Validate'>;

export function addValidateCommand(program: Command): void {
  addQuery(program, {
    name: 'validate',
    description: "list the problems of files, with no cluster, or else the simulation's",
    parameters: { files: remainingArguments('scenarios, in JSON or YAML; "-" is standard input', String) },
    call: (master, { files, ...request }) => (files.length > 0 ? validate(files) : master.call('Validate', request)),
    format: ({ valid, errors, warnings }) => [
      valid ? 'Valid.' : 'Not valid.',
      ...errors.map((error) => `Error: ${error}`),
      ...warningLines(warnings),
    ],
    exitCode: ({ valid }) => (valid ? 0 : EXIT_BAD_INPUT),
  });
}

async function validate(paths: string[]): Promise<Report> {
  const reports = [];
  for (const path of paths) reports.push(await problemsOf(path));
  const errors = reports.flatMap((report) => report.errors);
  return { valid: errors.length === 0, errors, warnings: reports.flatMap(({ warnings }) => warnings) };
}

async function problemsOf(path: string): Promise<Omit<Report, 'valid'>> {
  const { inspectScenario } = await import('../../core/scenario/file/scenario-file.js');
  const { fileNameOf, readWith } = await import('../../library/read-file.js');
  const { problemsOfScenario } = await import('../../core/scenario/scenario-problems.js');
  try {
    const { file, errors, warnings } = await readWith(inspectScenario, path);
    if (!file) return { errors, warnings };
    // Only placing the bodies shows which of them overlap.
    const placed = problemsOfScenario(file.scenario);
    const named = (message: string): string => `${fileNameOf(path)}: ${message}`;
    const further = mergeWarnings(warnings, placed.warnings).slice(warnings.length);
    return { errors: placed.errors.map(named), warnings: [...warnings, ...further.map(named)] };
  } catch (error) {
    if (!(error instanceof PendulumError)) throw error;
    return { errors: [error.message], warnings: [] };
  }
}
