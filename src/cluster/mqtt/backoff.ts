/** A hosted broker may allow one connection a second, and ban a client that flaps. */
const REMOTE = { leastMs: 1_000, mostMs: 10_000, stableMs: 30_000 };
const LOOPBACK = { leastMs: 80, mostMs: 4_000, stableMs: 1_000 };
/** Knocking at a closed port of this machine troubles nobody, and its broker is most likely being restarted. */
const CLOSED_PORT = { growth: 1.03, mostMs: 800 };
const MOST_JITTER = 0.5;

export interface Ending {
  /** 0 if it never was. */
  connectedForMs: number;
  wasPortClosed: boolean;
}

/** How long to wait before each attempt to connect again. */
export class Backoff {
  private baseMs = 0;

  constructor(
    private readonly isLoopback: boolean,
    private readonly random: () => number = Math.random,
  ) {}

  delayMsAfter({ connectedForMs, wasPortClosed }: Ending): number {
    const { leastMs, mostMs, stableMs } = this.isLoopback ? LOOPBACK : REMOTE;
    const pace = this.isLoopback && wasPortClosed ? CLOSED_PORT : { growth: 2, mostMs };
    const grownMs = connectedForMs >= stableMs ? 0 : this.baseMs * pace.growth;
    this.baseMs = Math.max(leastMs, Math.min(grownMs, pace.mostMs));
    return this.baseMs * (1 + MOST_JITTER * this.random());
  }
}
