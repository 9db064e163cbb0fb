import { LIMITS } from '../../../../core/basics/limits.js';
import { compareInstants, secondsOf, type Instant } from '../../../../core/basics/time.js';
import type { History } from '../../history/history.js';
import type { LoopDriver } from '../../control-loop/sample-pacer.js';
import type { Mover } from '../executor/call-executor.js';
import { Pacer } from './wall-clock-pacer.js';
import { RateMeter } from './rate-meter.js';

/** A wait shorter than this is none. */
const LEAST_WAIT_MS = 1e-3;
/** A tick that is due this shortly before a sample is left until then, since its timer may run over. */
const TICK_YIELDS_MS = 3;
const MOST_LOCKSTEP_LAG_MS = 100;

/** At a `rest` nothing moves time, so the instances can be told where it stands. */
export type Move =
  { kind: 'tick'; target: Instant; mover: Mover } | { kind: 'wait' | 'rest'; waitMs: number; isExact?: boolean };

/** Says where one simulation's time is to go next, by the wall clock, an advance or a controller, and how well it keeps up. */
export class Timekeeper {
  private readonly meter = new RateMeter();
  private readonly pacer = new Pacer();

  constructor(
    private readonly history: History,
    private readonly loop: LoopDriver,
  ) {}

  /** With no mover, time stands. */
  next(mover: Mover | undefined, isHeld: boolean, nowMs: number): Move {
    const { loop, pacer } = this;
    const { now } = this.history.simulation;
    if (isHeld || mover?.kind !== 'clock') {
      pacer.letGo();
      loop.halt();
    }
    const awaitedSample = isHeld || mover?.kind === 'step' ? undefined : loop.awaitedSample;
    const resendInMs = awaitedSample === undefined ? Infinity : loop.ask(awaitedSample, nowMs);
    if (isHeld || !mover) {
      this.meter.halt();
      return { kind: 'rest', waitMs: loop.isHeard ? resendInMs : Infinity };
    }
    this.meter.note(nowMs, secondsOf(now));
    if (awaitedSample !== undefined) {
      // The time that a slow controller takes is not raced through afterwards.
      if (pacer.lagMs(now, nowMs) > MOST_LOCKSTEP_LAG_MS) pacer.letGo();
      return { kind: 'wait', waitMs: resendInMs };
    }
    if (mover.kind === 'clock') return this.pace(mover, nowMs);
    const { target } = mover.advance;
    return compareInstants(target, now) > 0
      ? { kind: 'tick', target, mover }
      : { kind: 'wait', waitMs: pacer.waitMs(nowMs) };
  }

  halt(): void {
    this.pacer.letGo();
    this.meter.halt();
  }

  lagSeconds(nowMs: number): number {
    return this.pacer.lagMs(this.history.simulation.now, nowMs) / 1000;
  }

  achievedTimeScale(nowMs: number): number {
    return this.meter.rate(nowMs, secondsOf(this.history.simulation.now));
  }

  /** Never flat out, which asks for no rate, nor while a controller in lockstep holds time. */
  isBehind(nowMs: number): boolean {
    const { control, now } = this.history.simulation;
    return (
      this.pacer.isBehind(now, nowMs) && control.timeScale < LIMITS.timeScale && this.loop.awaitedSample === undefined
    );
  }

  /** Time follows the clock a tick at a time and, while anyone listens, halts at each sample's own instant too. */
  private pace(mover: Mover, nowMs: number): Move {
    const { pacer } = this;
    const { control, now, loop } = this.history.simulation;
    const tickDue = pacer.due(now, control.timeScale, nowMs);
    this.loop.pace(pacer.dueAtMs(now), nowMs);
    const sampleInMs = this.loop.isHeard ? pacer.dueAtMs(loop.nextSampleAt) - nowMs : Infinity;
    const target = sampleInMs < LEAST_WAIT_MS ? loop.nextSampleAt : tickDue;
    if (compareInstants(target, now) > 0) return { kind: 'tick', target, mover };
    const tickInMs = pacer.waitMs(nowMs);
    const isExact = sampleInMs <= tickInMs + TICK_YIELDS_MS;
    return { kind: 'wait', waitMs: isExact ? sampleInMs : tickInMs, isExact };
  }
}
