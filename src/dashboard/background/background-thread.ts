import type { Answer, Jobs } from './jobs.js';

const startWorker = (): Worker => new Worker(new URL('background.js', import.meta.url), { type: 'module' });

/** Does one job at a time. A new one ends the last, whose promise then resolves to nothing. */
export class BackgroundThread {
  #worker: Worker | undefined;
  #abandon: (() => void) | undefined;

  run<Job extends keyof Jobs>(job: Job, request: Parameters<Jobs[Job]>[0]): Promise<ReturnType<Jobs[Job]> | undefined> {
    this.stop();
    return new Promise((resolve, reject) => {
      const worker = (this.#worker ??= startWorker());
      this.#abandon = () => resolve(undefined);
      worker.onmessage = ({ data }: MessageEvent<Answer>) => {
        this.#abandon = undefined;
        if ('problem' in data) reject(new Error(data.problem));
        else resolve(data.result as ReturnType<Jobs[Job]>);
      };
      worker.onerror = () => {
        reject(new Error('The browser would not start a thread to compute this in.'));
        this.stop();
      };
      worker.postMessage({ job, request });
    });
  }

  stop(): void {
    if (!this.#abandon) return;
    this.#worker?.terminate();
    this.#abandon();
    this.#worker = this.#abandon = undefined;
  }
}
