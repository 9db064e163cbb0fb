import { ThreadClient } from '../threads/thread-calls.js';
import type { Jobs } from './jobs.js';

/** Does one job at a time. A new one ends the last, whose promise then resolves to nothing. */
export class BackgroundThread {
  #thread: ThreadClient | undefined;
  #abandon: (() => void) | undefined;

  run<Job extends keyof Jobs>(
    job: Job,
    request: Parameters<Jobs[Job]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Job]>> | undefined> {
    this.stop();
    return new Promise((resolve, reject) => {
      const abandon = (this.#abandon = () => resolve(undefined));
      (this.#thread ??= new ThreadClient('background'))
        .call(job, request)
        .finally(() => {
          if (this.#abandon === abandon) this.#abandon = undefined;
        })
        .then((result) => resolve(result as Awaited<ReturnType<Jobs[Job]>>), reject);
    });
  }

  stop(): void {
    if (!this.#abandon) return;
    this.#thread?.terminate();
    this.#abandon();
    this.#thread = this.#abandon = undefined;
  }
}
