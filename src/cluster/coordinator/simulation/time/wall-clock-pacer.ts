import { instantOf, secondsOf, THIRDS_PER_TICK, TICKS_PER_SECOND, type Instant } from '../../../../core/basics/time.js';

const FRAME_MS = 1000 / TICKS_PER_SECOND;
/** Lag up to this is caught up on. Of a longer one only a little is, so that a suspended laptop does not race on waking. */
const MOST_LAG_MS = 1_000;
const KEPT_LAG_MS = 250;
const CAUGHT_UP_LAG_MS = 100;
/** In slow motion a tick is shown in parts, which costs nothing, since looking cuts no step. */
const SLOW_MOTION_THIRDS = THIRDS_PER_TICK / 100;

/** Ties simulated time to the monotonic clock. Both count from one anchor, so no error adds up. */
export class Pacer {
  private anchor: { atMs: number; seconds: number; timeScale: number; hasSlipped?: boolean } | undefined;

  /** The next call of `due` starts from wherever time then is. */
  letGo(): void {
    this.anchor = undefined;
  }

  /** Where simulated time should be. */
  due(present: Instant, timeScale: number, nowMs: number): Instant {
    const presentSeconds = secondsOf(present);
    if (this.anchor?.timeScale !== timeScale) this.anchor = { atMs: nowMs, seconds: presentSeconds, timeScale };
    const { anchor } = this;
    const lagMs = nowMs - this.dueAtMs(present);
    if (lagMs > MOST_LAG_MS) anchor.atMs += lagMs - KEPT_LAG_MS;
    anchor.hasSlipped = lagMs > (anchor.hasSlipped ? CAUGHT_UP_LAG_MS : MOST_LAG_MS);
    const { tick, thirds } = instantOf(anchor.seconds + ((nowMs - anchor.atMs) / 1000) * timeScale);
    return { tick, thirds: timeScale < 1 ? thirds - (thirds % SLOW_MOTION_THIRDS) : 0 };
  }

  /** When time should be at that instant. Call `due` first. */
  dueAtMs(instant: Instant): number {
    const { anchor } = this;
    return anchor ? anchor.atMs + (1000 * (secondsOf(instant) - anchor.seconds)) / anchor.timeScale : Infinity;
  }

  /** How long ago the tick after `present` was due. */
  lagMs(present: Instant, nowMs: number): number {
    const { anchor } = this;
    if (!anchor) return 0;
    const aheadSeconds = secondsOf(present) + 1 / TICKS_PER_SECOND - anchor.seconds;
    return Math.max(0, nowMs - anchor.atMs - (1000 * aheadSeconds) / anchor.timeScale);
  }

  /** From when its lag is too long to be caught up on, until it keeps pace again. */
  isBehind(present: Instant, nowMs: number): boolean {
    return this.anchor?.hasSlipped === true || this.lagMs(present, nowMs) > MOST_LAG_MS;
  }

  /** Until it is worth asking again. */
  waitMs(nowMs: number): number {
    return Math.floor(FRAME_MS - ((nowMs - (this.anchor?.atMs ?? nowMs)) % FRAME_MS)) + 1;
  }
}
