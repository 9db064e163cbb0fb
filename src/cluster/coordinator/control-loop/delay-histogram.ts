import type { DelayStats } from '../../../core/model/control-loop-types.js';

const LEAST_MS = 1e-3;
const BUCKET_RATIO = 1.01;

/** A histogram as plain data, whose size does not grow with the count. */
export interface Delays {
  countByBucket: Map<number, number>;
  count: number;
  worstMs: number;
}

export const noDelays = (): Delays => ({ countByBucket: new Map(), count: 0, worstMs: 0 });

export function addDelay(delays: Delays, delayMs: number): void {
  const bucket = Math.ceil(Math.log(Math.max(1, delayMs / LEAST_MS)) / Math.log(BUCKET_RATIO));
  delays.countByBucket.set(bucket, (delays.countByBucket.get(bucket) ?? 0) + 1);
  delays.count++;
  delays.worstMs = Math.max(delays.worstMs, delayMs);
}

export function statsOfDelays({ countByBucket, count, worstMs }: Delays): DelayStats {
  const buckets = [...countByBucket].sort(([p], [q]) => p - q);
  const quantileMs = (share: number): number => {
    let passedCount = 0;
    const [bucket = 0] = buckets.find(([, inBucket]) => (passedCount += inBucket) >= share * count) ?? [];
    return Math.min(worstMs, LEAST_MS * BUCKET_RATIO ** bucket);
  };
  return { count, medianMs: quantileMs(0.5), p99Ms: quantileMs(0.99), worstMs };
}
