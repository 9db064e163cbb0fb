// Slurm's own programs. Everything reaches them as an argument, never through a shell.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { messageOf, PendulumError, refusal } from '../../core/basics/errors.js';

/** Slurm's default. */
const USUAL_ARRAY_SIZE = 1001;
/** Well over Slurm's own time-outs and retries. */
const MOST_CALL_SECONDS = 180;
const END_STATES = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)/;
/** A user's own defaults for these could hide our tasks, ask questions, or keep sbatch from returning. */
const HINDERING_VARIABLE = /^(SQUEUE_|SCANCEL_|SBATCH_WAIT$)/;

export interface TaskStatus {
  state: string;
  reason: string;
  hasEnded: boolean;
}

async function outputOf(program: string, words: string[]): Promise<string> {
  const { SBATCH_CLUSTERS } = process.env;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !HINDERING_VARIABLE.test(name)));
  if (SBATCH_CLUSTERS) env.SLURM_CLUSTERS = SBATCH_CLUSTERS;
  // Out of Ctrl-C's reach, so that neither a submission nor its cancelling is cut short.
  const child = spawn(program, words, {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: AbortSignal.timeout(1000 * MOST_CALL_SECONDS),
    killSignal: 'SIGKILL',
  });
  await once(child, 'spawn').catch((error: unknown) => {
    const cause =
      (error as NodeJS.ErrnoException).code === 'ENOENT'
        ? 'is not on the PATH'
        : `cannot be started (${messageOf(error)})`;
    throw refusal(`--on slurm needs Slurm's ${program}, which ${cause}; run this on a cluster's login node`);
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).catch(
    (error: unknown) => {
      throw child.killed
        ? new PendulumError('UNAVAILABLE', `${program} did not answer within ${MOST_CALL_SECONDS} s`)
        : error;
    },
  );
  if (child.exitCode !== 0) throw new PendulumError('UNAVAILABLE', `${program} failed: ${stderr.trim()}`);
  return stdout;
}

export async function requireSlurm(): Promise<void> {
  await outputOf('sbatch', ['--version']);
}

export async function mostTasksInArray(): Promise<number> {
  // Some sites keep scontrol from their users.
  const config = await outputOf('scontrol', ['show', 'config']).catch(() => '');
  const size = Number(/^MaxArraySize\s*=\s*(\d+)/m.exec(config)?.[1] ?? USUAL_ARRAY_SIZE);
  if (size === 0) throw refusal('this Slurm has job arrays switched off, since its MaxArraySize is 0');
  return Math.min(size, USUAL_ARRAY_SIZE, Number(/\bmax_array_tasks=(\d+)/.exec(config)?.[1] ?? Infinity));
}

/** Resolves to the job's id. */
export async function submit(words: string[]): Promise<string> {
  const output = await outputOf('sbatch', ['--parsable', ...words]);
  const id = /^(\d+)(;.*)?$/m.exec(output)?.[1];
  if (id === undefined) throw refusal(`sbatch gave no job's id, but: ${output.trim()}`);
  return id;
}

const ownUser = () => `--user=${String(process.getuid?.())}`;

/** By ids such as `12_3`. One that has ended is listed for some minutes. */
export async function tasksNamed(name: string): Promise<Map<string, TaskStatus>> {
  const words = ['--noheader', '--all', '--array', '--states=all', ownUser(), `--name=${name}`, '--format=%F_%K|%T|%r'];
  const lines = (await outputOf('squeue', words)).matchAll(/^(\d+_\d+)\|(\w+)\|(.*)$/gm);
  return new Map([...lines].map(([, id, state, reason]) => [id, { state, reason, hasEnded: END_STATES.test(state) }]));
}

export async function cancelNamed(name: string): Promise<void> {
  await outputOf('scancel', [ownUser(), `--name=${name}`]);
}

export async function cancelTask(id: string): Promise<void> {
  await outputOf('scancel', [id]);
}
