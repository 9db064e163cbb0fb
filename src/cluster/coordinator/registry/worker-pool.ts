import type { PendulumError } from '../../../core/basics/errors.js';
import type { Cancel, Clock } from '../io-interfaces.js';
import type { SharedCounters } from '../shared-counters.js';
import type { WorkerLink } from '../worker-messages.js';
import { WorkerHandle, type Duty } from './worker-handle.js';

/** A worker takes a while to start, and holds on to what a large simulation took. */
const MOST_IDLE_MS = 30_000;
/** A list or a scrape waits this long for a busy worker, and then goes by what that said last. */
const MOST_REPORT_WAIT_MS = 1_000;
const [LIGHT_INDEX, CHECKER_INDEX, FIRST_HEAVY_INDEX] = [0, 1, 2];

export const workerCountWith = (heavyWorkerCount: number): number => FIRST_HEAVY_INDEX + heavyWorkerCount;

/** A bounded number of workers, each started when it is first needed. */
export class WorkerPool {
  private readonly workers: (WorkerHandle | undefined)[];

  constructor(
    heavyWorkerCount: number,
    private readonly clock: Clock,
    private readonly counters: SharedCounters,
    private readonly start: (worker: WorkerHandle) => WorkerLink,
  ) {
    this.workers = Array.from({ length: workerCountWith(heavyWorkerCount) }, () => undefined);
  }

  all(): WorkerHandle[] {
    return this.workers.filter((worker) => worker !== undefined);
  }

  light(): WorkerHandle {
    return this.at(LIGHT_INDEX, 'light');
  }

  checker(): WorkerHandle {
    return this.at(CHECKER_INDEX, 'checker');
  }

  get hasVacancy(): boolean {
    return this.heavyWorkers().some((worker) => !worker || worker.simulations.size === 0);
  }

  /** One with no simulation, if there can be one; or else the least burdened. */
  heavy(burdenOf: (worker: WorkerHandle) => number): WorkerHandle {
    const workers = this.heavyWorkers();
    const started = workers.filter((worker) => worker !== undefined);
    const [vacant] = started
      .filter(({ simulations }) => simulations.size === 0)
      .sort((p, q) => p.callCount - q.callCount);
    const freeIndex = workers.indexOf(undefined);
    if (freeIndex >= 0 && started.every((worker) => worker.simulations.size + worker.callCount > 0))
      return this.at(FIRST_HEAVY_INDEX + freeIndex, 'heavy');
    return started.includes(vacant) ? vacant : started.sort((p, q) => burdenOf(p) - burdenOf(q))[0];
  }

  remove(worker: WorkerHandle): void {
    this.workers[worker.index] = undefined;
    this.counters.setItemCount(worker.index, 0);
  }

  beat(): void {
    const nowMs = this.clock.monotonicMs();
    for (const worker of this.all()) {
      const isIdle = worker.duty !== 'light' && worker.simulations.size + worker.callCount === 0;
      worker.idleSinceMs = isIdle ? (worker.idleSinceMs ?? nowMs) : undefined;
      if (worker.silentSinceMs !== undefined) continue;
      if (nowMs - (worker.idleSinceMs ?? nowMs) < MOST_IDLE_MS) void worker.askForReport('beat', nowMs);
      else {
        this.remove(worker);
        void worker.terminate();
      }
    }
  }

  async close(reason: PendulumError): Promise<void> {
    await Promise.all(this.all().map((worker) => worker.close(reason)));
  }

  /** Resolves once every worker that is not held up has reported, and `others` have settled or been too slow. */
  async gatherReports(purpose: 'metrics' | 'states', others: Promise<unknown>[] = []): Promise<void> {
    const nowMs = this.clock.monotonicMs();
    const reports = this.all()
      .filter(({ duty, silentSinceMs = nowMs }) => duty !== 'checker' && nowMs - silentSinceMs < MOST_REPORT_WAIT_MS)
      .map((worker) => worker.askForReport(purpose, nowMs));
    let cancel: Cancel | undefined;
    await Promise.race([
      Promise.all([...reports, ...others]),
      new Promise<void>((resolve) => (cancel = this.clock.after(MOST_REPORT_WAIT_MS, resolve))),
    ]);
    cancel?.();
  }

  private heavyWorkers(): (WorkerHandle | undefined)[] {
    return this.workers.slice(FIRST_HEAVY_INDEX);
  }

  private at(index: number, duty: Duty): WorkerHandle {
    return (this.workers[index] ??= new WorkerHandle(index, duty, this.start));
  }
}
