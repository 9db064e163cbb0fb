/** Runs `work` soon after a call, at most once in `intervalMs`. The last call is never lost. */
export function throttled(intervalMs: number, work: () => void): () => void {
  let isDue = false;
  let lastRunMs = -Infinity;
  const run = () => {
    isDue = false;
    lastRunMs = performance.now();
    work();
  };
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(run, Math.max(0, lastRunMs + intervalMs - performance.now()));
  };
}
