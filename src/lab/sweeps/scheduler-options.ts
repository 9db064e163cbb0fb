// Where a sweep's runs are made, which has no bearing on their results.
import { badInput } from '../../core/basics/errors.js';

export const SCHEDULERS = ['slurm'] as const;
export const MOST_PARTS = 10_000;

export interface SchedulerOptions {
  /** Make the runs as a job array. */
  on?: (typeof SCHEDULERS)[number];
  /** Its tasks. Default: half the square root of the runs, and 100 at most. */
  parts?: number;
  /** Options for sbatch, such as `--time=30`. */
  sbatch?: readonly string[];
  /** A folder that the nodes share, for the parts. Default: the current one. */
  workDir?: string;
  /** Go on from an interrupted sweep's runs, vouching that the controller has not changed since. */
  resume?: boolean;
}

/** The sweep finds, follows and reads its tasks by these. */
const OWN_OPTIONS = [
  'array',
  'job-name',
  'output',
  'error',
  'open-mode',
  'wait',
  'wrap',
  'test-only',
  'clusters',
  'ntasks',
];

export function requireSchedulable(options: SchedulerOptions & { carry?: boolean; controller?: unknown }): void {
  const { on, parts, sbatch, workDir, resume, carry, controller } = options;
  const needingScheduler = { '--parts': parts, '--sbatch': sbatch, '--work-dir': workDir, '--resume': resume };
  for (const [name, value] of Object.entries(needingScheduler))
    if (value !== undefined && value !== false && on === undefined) throw badInput(`${name} needs --on slurm`);
  if (on !== undefined && typeof controller === 'function')
    throw badInput('a function cannot be sent to other machines, so with --on the controller must be a command');
  if (carry && parts !== undefined && parts > 1)
    throw badInput('--carry starts each run where the last ended, so it is one task; leave out --parts');
  for (const text of sbatch ?? []) {
    const name = /^--([a-z][a-z-]*)(?:=|$)/.exec(text)?.[1];
    if (name === undefined)
      throw badInput(`--sbatch is ${JSON.stringify(text)}; it must be one long option of sbatch, such as "--time=30"`);
    if (OWN_OPTIONS.includes(name)) throw badInput(`--sbatch cannot set "${name}", which the sweep depends on`);
  }
}
