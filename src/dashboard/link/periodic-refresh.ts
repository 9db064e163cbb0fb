const RETRY_MS = 1000;
/** A slow refresh is followed by a longer rest, which leaves most of the master's time to the simulation. */
const REST_PER_WORK = 2;

/** Runs `refresh` whenever the key has changed: one at a time, and again after a failure. No key holds it back. */
export function refresher(keyOf: () => string | undefined, refresh: () => Promise<void>, leastGapMs = 100): () => void {
  let freshKey: string | undefined;
  let isBusy = false;
  const checkAfter = (delayMs: number, key?: string) => {
    freshKey = key;
    setTimeout(() => {
      isBusy = false;
      check();
    }, delayMs);
  };
  function check(): void {
    const key = keyOf();
    if (isBusy || key === undefined || key === freshKey) return;
    isBusy = true;
    const startMs = performance.now();
    refresh().then(
      () => checkAfter(Math.max(leastGapMs, REST_PER_WORK * (performance.now() - startMs)), key),
      () => checkAfter(RETRY_MS),
    );
  }
  return check;
}
