import type { PendulumError } from '../../../core/basics/errors.js';
import { noLoopCounts } from '../../../core/model/control-loop-types.js';
import type { State } from '../../../core/model/state-types.js';
import type { LoopMemory } from '../control-loop/state-across-workers.js';
import type { Usage } from '../worker-messages.js';
import type { Duty, WorkerHandle } from './worker-handle.js';

/**
 * creating: its name is set aside for a call that may make it.
 * adopting: a worker is taking it up from the store.
 * settled: its worker serves it.
 * leaving: its worker has been asked to hand it over.
 * draining: it is on no worker, and waits for the last of its calls to come back from the old one.
 * unusable: it is damaged, or keeps crashing.
 */
export type Stage = 'creating' | 'adopting' | 'settled' | 'leaving' | 'draining' | 'deleting' | 'unusable';

/** What the main thread knows of one simulation. */
export class Entry {
  stage: Stage = 'adopting';
  /** What a call is told while it is unusable. */
  failure: PendulumError | undefined;
  /** Where it goes when it leaves its worker. */
  nextDuty: Duty = 'heavy';
  /** Unary calls that a worker has, and how many of them are heavy. */
  sentCount = 0;
  heavyCount = 0;
  /** As its worker last reported. */
  summary: { state: State; atMs: number } | undefined;
  usage: Usage | undefined;
  readonly totals = { ticks: 0, collisions: 0, solverIterations: 0, ...noLoopCounts() };
  /** Between two workers. */
  loop: LoopMemory | undefined;
  /** How often it has been too heavy for the light worker, and until when it must therefore keep away. */
  evictionCount = 0;
  keptAwayUntilMs = 0;
  crashTimesMs: number[] = [];
  private ownWorker: WorkerHandle | undefined;
  private waiters: { order: number; resume: () => void }[] = [];

  constructor(readonly name: string) {}

  get worker(): WorkerHandle | undefined {
    return this.ownWorker;
  }

  get isSteady(): boolean {
    return this.stage === 'settled' || this.stage === 'unusable';
  }

  setStage(stage: Stage, worker: WorkerHandle | undefined): void {
    this.ownWorker?.simulations.delete(this.name);
    worker?.simulations.add(this.name);
    if (worker !== this.ownWorker) this.usage = undefined;
    this.ownWorker = worker;
    this.stage = stage;
  }

  /** `resume` is called at the next `resumeWaiters`, lowest order first. */
  wait(order: number, resume: () => void): void {
    this.waiters.push({ order, resume });
  }

  nextChange(): Promise<void> {
    return new Promise((resolve) => this.wait(Infinity, resolve));
  }

  resumeWaiters(): void {
    for (const { resume } of this.waiters.splice(0).sort((p, q) => p.order - q.order || 0)) resume();
  }
}
