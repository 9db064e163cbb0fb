// A run in real time works whenever its time is due. All else that computes on a worker shares one slice between two looks at the
// timers and the messages, however many they are: so they delay real time, a stop or a read by that slice and no more.
// Whoever has worked least goes next, so one that wants little, such as a run at twice real time, gets it promptly.
import type { Cancel, Clock } from '../../io-interfaces.js';

/** How long one simulation may work before the others, and reads, get their turn. */
export const SLICE_MS = 3;

export interface Seat {
  /** Only the order of these matters. */
  workedMs: number;
  takeTurn(): void;
}

export class Turns {
  private readonly waiting = new Set<Seat>();
  /** Of the present slice. */
  private spentMs = 0;
  /** Of those that want to work. */
  private leastWorkedMs = 0;
  private isBooked = false;

  constructor(private readonly clock: Clock) {}

  /** Whether one may work without waiting. */
  get isFree(): boolean {
    return this.waiting.size === 0 && this.spentMs < SLICE_MS;
  }

  wait(seat: Seat): void {
    seat.workedMs = this.countedMsOf(seat);
    this.waiting.add(seat);
    this.book();
  }

  /** For work that is done only after `begin` has returned, out of sight here. It counts as a whole slice. */
  waitForSlice(begin: () => void): Cancel {
    const seat: Seat = {
      workedMs: this.leastWorkedMs + SLICE_MS,
      takeTurn: () => {
        this.noteWork(seat, SLICE_MS);
        begin();
      },
    };
    this.wait(seat);
    return () => this.leave(seat);
  }

  leave(seat: Seat): void {
    this.waiting.delete(seat);
  }

  noteWork(seat: Seat, workMs: number): void {
    seat.workedMs = this.countedMsOf(seat) + workMs;
    if (this.waiting.size === 0) this.leastWorkedMs = Math.max(this.leastWorkedMs, seat.workedMs);
    this.spentMs += workMs;
    if (this.spentMs >= SLICE_MS) this.book();
  }

  /** One that rests saves up a slice at most: enough to go before all the busy ones, and not to keep them waiting. */
  private countedMsOf({ workedMs }: Seat): number {
    return Math.max(workedMs, this.leastWorkedMs - SLICE_MS);
  }

  private book(): void {
    if (this.isBooked) return;
    this.isBooked = true;
    this.clock.after(0, () => this.nextSlice());
  }

  private nextSlice(): void {
    this.spentMs = 0;
    while (this.waiting.size > 0 && this.spentMs < SLICE_MS) {
      const seat = [...this.waiting].reduce((least, other) => (other.workedMs < least.workedMs ? other : least));
      this.waiting.delete(seat);
      this.leastWorkedMs = Math.max(this.leastWorkedMs, seat.workedMs);
      seat.takeTurn();
    }
    this.isBooked = false;
    if (this.spentMs >= SLICE_MS) this.book();
  }
}
