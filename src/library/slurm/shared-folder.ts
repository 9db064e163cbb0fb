// All that passes between a sweep and its tasks. Each file appears whole or not at all. They are in V8's own format,
// which a thread's messages are too, so that −0, NaN and undefined arrive as they would from one.
import { randomUUID } from 'node:crypto';
import { readdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { type Failure, messageOf, PendulumError } from '../../core/basics/errors.js';
import type { Answer } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';
import { rangeIn, type RunRange, textOfRange } from '../../lab/sweeps/run-ranges.js';

export interface Work {
  plan: SweepPlan;
  points: GridPoint[];
  build: string;
  /** Where a controller is started. */
  directory: string;
}

/** The answers of a range of runs; or of its first few, and then what ends the whole sweep. */
export interface Piece {
  answers: Answer[];
  failure?: Failure;
}

const pieceName = (range: RunRange) => `${textOfRange(range)}.runs`;

export class SharedFolder {
  /** The name of this follower's claim. */
  readonly ownClaim = `${randomUUID()}.claim`;

  constructor(readonly path: string) {}

  pathOf(name: string): string {
    return join(this.path, name);
  }

  async write(name: string, content: string | Uint8Array): Promise<void> {
    const draft = this.pathOf(`${randomUUID()}.draft`);
    try {
      await writeFile(draft, content, { flush: true });
      await rename(draft, this.pathOf(name));
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** Empty if there is no such file. */
  textOf(name: string): Promise<string> {
    return readFile(this.pathOf(name), 'utf8').catch(() => '');
  }

  has(name: string): Promise<boolean> {
    return this.names().then((names) => names.includes(name));
  }

  remove(name = '.'): Promise<void> {
    // A task that is being cancelled may still add a file.
    return rm(this.pathOf(name), { recursive: true, force: true, maxRetries: 5 });
  }

  removeIfEmpty(): Promise<void> {
    return rmdir(this.path).catch(() => undefined);
  }

  writeWork(work: Work): Promise<void> {
    return this.write('work', serialize(work));
  }

  async readWork(): Promise<Work> {
    return deserialize(await readFile(this.pathOf('work'))) as Work;
  }

  /** Until work is written again, no run here is kept, however this process ends. */
  disownRuns(): Promise<void> {
    return this.remove('work');
  }

  writePiece(range: RunRange, piece: Piece): Promise<void> {
    return this.write(pieceName(range), serialize(piece));
  }

  removePiece(range: RunRange): Promise<void> {
    return this.remove(pieceName(range));
  }

  /** A damaged one is removed, and so will be made again. */
  async readPiece(range: RunRange): Promise<Piece | undefined> {
    const bytes = await readFile(this.pathOf(pieceName(range))).catch((error: unknown) => {
      throw this.failure(error);
    });
    try {
      return deserialize(bytes) as Piece;
    } catch {
      await this.removePiece(range);
      return undefined;
    }
  }

  /** They may overlap, if a task that was given up for lost went on. */
  async finishedRanges(): Promise<RunRange[]> {
    return (await this.stemsOf('.runs')).map(rangeIn);
  }

  /** Those that a later start may go on from. Runs in a folder with no work are from an earlier start's tasks. */
  async keptRanges(): Promise<RunRange[]> {
    return (await this.has('work')) ? this.finishedRanges() : [];
  }

  recordJob(id: string, ranges: RunRange[]): Promise<void> {
    return this.write(`${id}.job`, ranges.map(textOfRange).join(' '));
  }

  /** By their ids. */
  async recordedTasks(): Promise<Map<string, RunRange>> {
    const tasks = new Map<string, RunRange>();
    for (const id of await this.stemsOf('.job'))
      (await this.textOf(`${id}.job`)).split(' ').forEach((text, index) => tasks.set(`${id}_${index}`, rangeIn(text)));
    return tasks;
  }

  async forgetJobs(): Promise<void> {
    for (const id of await this.stemsOf('.job')) await this.remove(`${id}.job`);
  }

  async otherClaims(): Promise<string[]> {
    return (await this.names()).filter((name) => name.endsWith('.claim') && name !== this.ownClaim);
  }

  failure(error: unknown): PendulumError {
    const cause = messageOf(error).split(/, \w+ '/)[0];
    return new PendulumError('UNAVAILABLE', `cannot keep the sweep's parts in ${this.path} (${cause}); see --work-dir`);
  }

  private async stemsOf(ending: string): Promise<string[]> {
    return (await this.names()).filter((name) => name.endsWith(ending)).map((name) => name.slice(0, -ending.length));
  }

  private names(): Promise<string[]> {
    return readdir(this.path).catch((error: unknown) => {
      throw this.failure(error);
    });
  }
}
