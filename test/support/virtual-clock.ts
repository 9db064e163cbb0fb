import { Heap } from '../../src/core/basics/containers/heap.js';

/** A clock that moves only when told to, so that a test of seconds takes none and never depends on the machine. */
export class VirtualClock {
  nowMs = 0;
  /** What each reading of the clock costs. Above 0, work takes time, and a long advance yields. */
  readingMs = 0;
  private readonly timers = new Heap((p, q) => (p.atMs - q.atMs || p.serial - q.serial) < 0);
  private serial = 0;

  monotonicMs() {
    return (this.nowMs += this.readingMs);
  }

  wallMs() {
    return 1_800_000_000_000 + Math.floor(this.nowMs);
  }

  after(delayMs, task) {
    const timer = { atMs: this.nowMs + delayMs, serial: this.serial++, task };
    this.timers.push(timer);
    return () => void (timer.task = undefined);
  }

  /** Runs timers in order until the condition holds, and fails if that takes longer than `limitMs`. */
  async until(condition, limitMs = 120_000) {
    const endMs = this.nowMs + limitMs;
    for (await settle(); !condition(); await settle()) {
      if (!this.fireNextBy(endMs)) throw new Error(`still not so after ${limitMs} virtual ms: ${condition}`);
    }
  }

  async pass(ms) {
    const endMs = this.nowMs + ms;
    do await settle();
    while (this.fireNextBy(endMs));
    this.nowMs = Math.max(this.nowMs, endMs);
  }

  /** Lets time pass until the promise settles, and returns its result. */
  async resultOf(promise, limitMs?) {
    let isSettled = false;
    const settled = () => (isSettled = true);
    promise.then(settled, settled);
    await this.until(() => isSettled, limitMs);
    return promise;
  }

  private fireNextBy(endMs) {
    for (let timer = this.timers.peek(); timer && timer.atMs <= endMs; timer = this.timers.peek()) {
      this.timers.removeFirst();
      if (!timer.task) continue;
      this.nowMs = Math.max(this.nowMs, timer.atMs);
      timer.task();
      return true;
    }
    return false;
  }
}

/** A tick callback queued from a microtask runs only once no microtask is left. */
function settle() {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}
