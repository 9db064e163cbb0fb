// Work that would freeze the page, done in a thread of its own.
import { messageOf } from '../../core/basics/errors.js';
import { fit } from '../../lab/fit/fit.js';
import { settledCycleOf } from '../panels/section/settled-cycle.js';

const JOBS = { fit, settledCycleOf };

export type Jobs = typeof JOBS;
export type Answer = { result: unknown } | { problem: string };

export function serveJobs(): void {
  addEventListener('message', ({ data }: MessageEvent<{ job: keyof Jobs; request: never }>) => {
    try {
      postMessage({ result: JOBS[data.job](data.request) } satisfies Answer);
    } catch (error) {
      postMessage({ problem: messageOf(error) } satisfies Answer);
    }
  });
}
