// Keeps a task in Slurm for every run that is not finished. Each round compares what is wanted with what the folder and
// the queue have, so a first submission, a resumption and the repeat of a lost part are all the same step.
import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { messageOf, PendulumError, refusal } from '../../core/basics/errors.js';
import { gapsIn, type RunRange, runCountIn, textOfRange } from '../../lab/sweeps/run-ranges.js';
import { countOf } from '../../lab/text-tables.js';
import { renewClaim } from './folder-claim.js';
import type { SharedFolder, Work } from './shared-folder.js';
import { cancelNamed, cancelTask, mostTasksInArray, submit, tasksNamed, type TaskStatus } from './slurm-commands.js';

/** All that varies comes as arguments, so nothing of a user's is ever read by this shell. */
const SCRIPT = '#!/bin/sh\nexec "$@"\n';
/** In a row, with no run saved. */
const MOST_TRIES = 3;
const MOST_OUTAGE_MS = 600_000;
const LOG_TAIL_LINES = 20;
const ORDINARY_WAIT = /^(None|Priority|Resources|BeginTime|JobArrayTaskLimit|Prolog|Cleaning)$/;
/** Slurm would hold such a task until someone released it. */
const FAILED_LAUNCH = /requeued.held/i;
const EXIT_LOOKS = 20;
const EXIT_LOOK_MS = 200;
const STRAY_LOOK_MS = 1000;

export interface JobListener {
  onNote?: (line: string) => void;
  /** What a task printed, such as its controller's standard error. */
  onLog: (text: string) => void;
}

export interface Opening {
  hasController: boolean;
  resume?: boolean;
  signal?: AbortSignal;
}

export class JobArray {
  /** A message has sent the user to a log in the folder. */
  hasLeftLog = false;
  private readonly name: string;
  private isResuming = false;
  private tasks = new Map<string, RunRange>();
  /** By the first run that a lost task left undone. */
  private readonly lossCounts = new Map<number, number>();
  private readonly noted = new Set<string>();
  private heardAtMs = performance.now();

  constructor(
    private readonly folder: SharedFolder,
    private readonly parts: RunRange[],
    private readonly sbatchOptions: readonly string[],
    private readonly listener: JobListener,
  ) {
    this.name = `pendulum-${createHash('sha256').update(folder.path).digest('hex').slice(0, 12)}`;
  }

  /**
   * Finds what an earlier process left, and changes none of it. A controller may depend on any file or variable, and a
   * change may show in only one run of a thousand, so no digest or sample could prove that it is the same.
   */
  async survey({ hasController, resume }: Opening): Promise<void> {
    const { folder } = this;
    const [recorded, statuses] = [await folder.recordedTasks(), await tasksNamed(this.name)];
    this.tasks = new Map([...recorded].filter(([id]) => statuses.get(id)?.hasEnded === false));
    const doneCount = runCountIn(this.parts) - runCountIn(this.gapsBeside(await folder.keptRanges()));
    const left = `${folder.path}, with ${countOf(doneCount, 'run')} done and ${countOf(this.tasks.size, 'task')} still in Slurm`;
    this.isResuming = doneCount + this.tasks.size > 0;
    if (!this.isResuming) {
      if (resume) this.note('Nothing is kept of this very sweep, so it starts afresh.');
    } else if (hasController && !resume)
      throw refusal(
        `this sweep was begun before, in ${left}. The controller, what it imports or its environment may have changed since, and the rows would then be mixed. If none has, give --resume to go on; or else delete that folder to start afresh`,
      );
    else
      this.note(
        `Resuming from ${left}.${hasController ? ' The controller is taken to be unchanged.' : ''} To start afresh, interrupt this and delete that folder.`,
      );
  }

  /** Takes over what `survey` found. */
  async open(work: Work, { hasController, signal }: Opening): Promise<void> {
    if (hasController && !this.isResuming) await this.endStrays(signal);
    await this.folder.writeWork(work);
    await this.folder.write('task.sh', SCRIPT);
    await this.submitMissing(await this.folder.finishedRanges());
  }

  /** One round. It rides out a restart of Slurm's controller. */
  async tend(): Promise<void> {
    const statuses = await tasksNamed(this.name).catch((error: unknown) => this.bear(error));
    // Writing also makes NFS list the folder afresh, so that an ended task's last file is seen.
    await renewClaim(this.folder);
    if (!statuses) return;
    const finished = await this.folder.finishedRanges();
    for (const [id, range] of this.tasks) {
      const status = statuses.get(id);
      if (status?.hasEnded !== false) await this.takeEnded(id, gapsIn(range, finished), status);
      else if (FAILED_LAUNCH.test(status.reason)) await cancelTask(id).catch((error: unknown) => this.bear(error));
      else if (status.state === 'PENDING' && !ORDINARY_WAIT.test(status.reason))
        this.note(`Slurm keeps tasks waiting: ${status.reason}.`);
    }
    await this.submitMissing(finished).then(
      () => (this.heardAtMs = performance.now()),
      (error: unknown) => this.bear(error),
    );
  }

  /** So that Slurm's accounts show the last tasks as completed, and not as cancelled. */
  async letTasksExit(): Promise<void> {
    for (let look = 0; look < EXIT_LOOKS; look++) {
      const statuses = await tasksNamed(this.name).catch(() => undefined);
      if (![...(statuses?.values() ?? [])].some(({ state }) => state === 'RUNNING')) return;
      await delay(EXIT_LOOK_MS);
    }
  }

  /** Resolves to whether Slurm has been told. */
  async cancel(): Promise<boolean> {
    for (const id of this.tasks.keys()) await this.passOnLog(id);
    try {
      await cancelNamed(this.name);
    } catch (error) {
      this.note(`Tasks named ${this.name} may be left in Slurm, since ${messageOf(error)}`);
      return false;
    }
    await this.folder.forgetJobs().catch(() => undefined);
    return true;
  }

  /** Tasks whose folder was deleted would add an earlier controller's runs to the new one. */
  private async endStrays(signal?: AbortSignal): Promise<void> {
    await this.folder.disownRuns();
    while ([...(await tasksNamed(this.name)).values()].some(({ hasEnded }) => !hasEnded)) {
      signal?.throwIfAborted();
      this.note('Cancelling the tasks that an earlier start left in Slurm.');
      await cancelNamed(this.name);
      await delay(STRAY_LOOK_MS);
    }
    for (const range of await this.folder.finishedRanges()) await this.folder.removePiece(range);
  }

  private gapsBeside(taken: RunRange[]): RunRange[] {
    const open = gapsIn([0, runCountIn(this.parts)], taken);
    return open.flatMap(([from, to]) =>
      this.parts.flatMap(([start, end]): RunRange[] =>
        start < to && end > from ? [[Math.max(start, from), Math.min(end, to)]] : [],
      ),
    );
  }

  private async submitMissing(finished: RunRange[]): Promise<void> {
    const missing = this.gapsBeside([...finished, ...this.tasks.values()]);
    if (missing.length === 0) return;
    const { folder } = this;
    const log = `${folder.path.replaceAll('%', '%%')}/%A_%a.log`;
    const program = [process.execPath, fileURLToPath(new URL('task.js', import.meta.url))];
    for (const size = await mostTasksInArray(); missing.length > 0;) {
      const ranges = missing.splice(0, size);
      const own = [`--array=0-${ranges.length - 1}`, `--job-name=${this.name}`, '--ntasks=1'];
      const output = [`--output=${log}`, `--error=${log}`, '--open-mode=append'];
      const script = [folder.pathOf('task.sh'), ...program, folder.path, ...ranges.map(textOfRange)];
      // A user's option that lacks its value takes the next word, so that is one that can be spared.
      const id = await submit([...this.sbatchOptions, '--parsable', ...own, ...output, ...script]);
      ranges.forEach((range, index) => this.tasks.set(`${id}_${index}`, range));
      await folder.recordJob(id, ranges);
      this.note(
        `Submitted job ${id} to Slurm: ${countOf(runCountIn(ranges), 'run')} in ${countOf(ranges.length, 'task')}.`,
      );
    }
  }

  private async takeEnded(id: string, undone: RunRange[], status: TaskStatus | undefined): Promise<void> {
    this.tasks.delete(id);
    if (undone.length === 0) return this.passOnLog(id);
    const [[first]] = undone;
    const lossCount = (this.lossCounts.get(first) ?? 0) + 1;
    this.lossCounts.set(first, lossCount);
    const loss = `${id} was lost (${status?.state ?? 'no longer in the queue'}) with ${countOf(runCountIn(undone), 'run')} to go`;
    if (lossCount >= MOST_TRIES)
      throw new PendulumError(
        'UNAVAILABLE',
        `gave up after ${MOST_TRIES} tries: task ${loss}. ${await this.evidenceOf(id)}`,
      );
    await this.passOnLog(id);
    this.note(`Task ${loss}; repeating it.`);
  }

  private async evidenceOf(id: string): Promise<string> {
    const { folder } = this;
    if (!(await folder.has(`${id}.log`)))
      return `It left no log in ${folder.path}, so it never started, or the nodes do not share that folder; give one that they do with --work-dir`;
    this.hasLeftLog = true;
    const tail = (await folder.textOf(`${id}.log`)).trimEnd().split('\n').slice(-LOG_TAIL_LINES).join('\n');
    return `Its log, ${folder.pathOf(`${id}.log`)}, ${tail === '' ? 'is empty' : `ends:\n${tail}`}`;
  }

  private async passOnLog(id: string): Promise<void> {
    const log = await this.folder.textOf(`${id}.log`);
    if (log !== '') this.listener.onLog(log);
  }

  private bear(error: unknown): undefined {
    if (performance.now() - this.heardAtMs > MOST_OUTAGE_MS) throw error;
    this.note(`Trying again for ${MOST_OUTAGE_MS / 60_000} minutes, since ${messageOf(error)}`);
  }

  /** Each only once. */
  private note(line: string): void {
    if (!this.noted.has(line)) this.listener.onNote?.(line);
    this.noted.add(line);
  }
}
