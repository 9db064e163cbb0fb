import { MOST_PARTS, SCHEDULERS } from '../../lab/sweeps/scheduler-options.js';
import { flag, option, repeatedOption } from '../args/typed-parameters.js';
import { choiceOf, wholeFrom } from '../args/value-parsers.js';

export const SCHEDULER_OPTIONS = {
  on: option(
    'scheduler',
    'slurm: make the runs as a job array, with --jobs cores (default: 1) for each task',
    choiceOf(SCHEDULERS),
  ),
  parts: option('n', 'its tasks (default: half the square root of the runs, up to 100)', wholeFrom(1, MOST_PARTS)),
  sbatch: repeatedOption('option', 'an option for sbatch, as in --sbatch=--time=30', String),
  workDir: option('path', 'a folder that the nodes share, for the parts (default: the current one)', String),
  resume: flag("go on from an interrupted sweep's runs, vouching that its --controller has not changed since"),
};
