import type { HeardAck, Mark } from '../../cluster/interlock/messages.js';

/** What a device may yet ack. Each command and each status that it has been sent is good for one ack. */
export class Asks {
  private open: (Mark & { expiresAtMs: number })[] = [];

  add(mark: Mark, expiresAtMs = Infinity): void {
    this.open.push({ ...mark, expiresAtMs });
  }

  /** Uses up an ask that the ack answers, and returns whether there was one. */
  take({ isStop, stopId }: HeardAck, nowMs: number): boolean {
    this.open = this.open.filter(({ expiresAtMs }) => nowMs <= expiresAtMs);
    const index = this.open.findIndex((ask) => ask.isStopped === isStop && (stopId ?? ask.stopId) === ask.stopId);
    if (index >= 0) this.open.splice(index, 1);
    return index >= 0;
  }

  /** Of stops, or of restarts. */
  withdraw(isStopped: boolean): void {
    this.open = this.open.filter((ask) => ask.isStopped !== isStopped);
  }
}
