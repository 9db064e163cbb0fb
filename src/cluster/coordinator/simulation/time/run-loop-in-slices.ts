import type { Cancel } from '../../io-interfaces.js';
import type { Services } from '../shared-services.js';
import { SLICE_MS, type Seat } from './fair-turns.js';

/** Until there can be more to do. */
export interface Wait {
  untilMs: number;
  /** It ends at a sample's instant. */
  isExact?: boolean;
  /** It also ends when the simulation's turn comes. */
  isForTurn?: boolean;
}

export const AT_ONCE: Wait = { untilMs: -Infinity };
export const UNTIL_PUMPED: Wait = { untilMs: Infinity };
export const FOR_A_TURN: Wait = { untilMs: Infinity, isForTurn: true };

export interface Slice {
  /** Whether it may do work that needs a turn. */
  claimTurn(): boolean;
  /** Repeats `work` until that has to wait, or the slice is over. Real time uses up nobody's turn, unless it claims one. */
  fill(work: (nowMs: number) => Wait, isRealTime: boolean): { wait: Wait; workMs: number };
}

/** Gives one simulation its slices of the worker: when asked to, when a wait ends, and when its turn comes. */
export class Pump {
  private stage: 'asleep' | 'waiting' | 'working' | 'stopped' = 'asleep';
  private cancelTimer: Cancel | undefined;
  private readonly seat: Seat = { workedMs: 0, takeTurn: () => this.run(true) };

  constructor(
    private readonly services: Pick<Services, 'clock' | 'turns'>,
    private readonly workThrough: (slice: Slice) => Wait,
  ) {}

  /** Until then it does nothing. */
  start(): void {
    if (this.stage === 'asleep') this.stage = 'waiting';
    this.run();
  }

  stop(): void {
    this.stage = 'stopped';
    this.endWait();
  }

  run(isItsTurn = false): void {
    if (this.stage !== 'waiting') return;
    this.stage = 'working';
    this.endWait();
    this.beginWait(this.workThrough(this.slice(isItsTurn || this.services.turns.isFree)));
  }

  private slice(hasTurn: boolean): Slice {
    const { clock, turns } = this.services;
    let isTurnClaimed = false;
    return {
      claimTurn: () => (isTurnClaimed = hasTurn),
      fill: (work, isRealTime) => {
        const startMs = clock.monotonicMs();
        let [nowMs, wait] = [startMs, AT_ONCE];
        while (wait === AT_ONCE && nowMs < startMs + SLICE_MS) {
          wait = work(nowMs);
          nowMs = clock.monotonicMs();
        }
        if (isTurnClaimed || !isRealTime) turns.noteWork(this.seat, nowMs - startMs);
        return { wait, workMs: nowMs - startMs };
      },
    };
  }

  private beginWait({ untilMs, isExact, isForTurn }: Wait): void {
    if (this.stage === 'stopped') return;
    const { clock, turns } = this.services;
    this.stage = 'waiting';
    if (isForTurn) turns.wait(this.seat);
    if (untilMs < Infinity)
      this.cancelTimer = clock.after(Math.max(0, untilMs - clock.monotonicMs()), () => this.run(), isExact);
  }

  private endWait(): void {
    this.cancelTimer?.();
    this.services.turns.leave(this.seat);
  }
}
