export const PERFECT_NETWORK = { mostDelayMs: 0, lostShare: 0, duplicatedShare: 0, stragglingShare: 0 };
const LEAST_DELAY_MS = 0.1;
/** Longer than the master waits before it repeats a command or gives up on an instance. */
const MOST_STRAGGLING_MS = 2_500;

/** Carries messages late, out of order, twice or not at all. */
export class Network {
  constructor(
    private readonly clock,
    private readonly random,
    private readonly trace,
    private readonly quality,
  ) {}

  delayMs() {
    return LEAST_DELAY_MS + this.random() * this.quality.mostDelayMs;
  }

  /** `route` is a sender and a receiver: it has a `name`, and keeps count of what has passed along it. */
  carry(route, arrive) {
    const { random, trace, quality } = this;
    const serial = ++route.sentCount;
    if (random() < quality.lostShare) {
      trace.count('lost', route.name);
      return;
    }
    const isDuplicated = random() < quality.duplicatedShare;
    if (isDuplicated) trace.count('duplicated', route.name);
    for (let copies = isDuplicated ? 2 : 1; copies > 0; copies--) {
      const extraMs = random() < quality.stragglingShare ? random() * MOST_STRAGGLING_MS : 0;
      this.clock.after(this.delayMs() + extraMs, () => {
        if (serial < route.latestSerial) trace.count('reordered', route.name);
        route.latestSerial = Math.max(route.latestSerial, serial);
        trace.note(route.name, serial);
        arrive();
      });
    }
  }
}

export function routeNamed(name) {
  return { name, sentCount: 0, latestSerial: 0 };
}
