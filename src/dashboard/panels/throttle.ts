/** Slow work, such as drawing an hour of a run, comes seldom enough to leave the scene its frames. */
const REST_PER_WORK = 8;

/** Runs `work` soon after a call, at most once in `intervalMs`. The last call is never lost. */
export function throttled(intervalMs: number, work: () => void): () => void {
  let isDue = false;
  let nextRunMs = -Infinity;
  const run = () => {
    isDue = false;
    const startMs = performance.now();
    work();
    // uPlot draws in a microtask, which is most of the work.
    queueMicrotask(() => (nextRunMs = startMs + Math.max(intervalMs, REST_PER_WORK * (performance.now() - startMs))));
  };
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(run, Math.max(0, nextRunMs - performance.now()));
  };
}
