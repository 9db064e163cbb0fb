// Who is to blame when a real-time sample is not answered by the next.
//
// The controller is owed a whole period from the moment that a sample was really sent. A sample is missed only if it had
// that and did not answer. It is late, which is the master's fault, if it was sent after the next was due; or if its
// command came within the period, and yet after the next sample. While the master stalls it reads no commands either, so
// one that comes just after a stall counts as having come in time. A stop or a pause excuses the sample that it falls in.
//
// So a verdict may have to wait for a period after the next sample has been sent.
import type { LoopCounts, LoopStats } from '../../../core/model/control-loop-types.js';
import { addDelay, noDelays, statsOfDelays, type Delays } from './delay-histogram.js';

/** A sample that has not been sent by then, and a period, never will be. */
export const LONGEST_UNSENT_MS = 1_000;
/** Two seconds' worth at the highest rate. Only a run that is much faster than real time has more without a verdict. */
const MOST_OPEN_SAMPLES = 20_000;

export interface Timing {
  readonly sample: number;
  readonly dueAtMs: number;
  /** Absent in lockstep, which has no deadline. */
  readonly periodMs?: number;
  sentAtMs?: number;
  answeredAtMs?: number;
  /** Its command was there before the next sample. */
  isMet?: boolean;
  /** The controller had stopped reading. */
  isUnread?: boolean;
  isExcused?: boolean;
  next?: Timing;
}

/** Plain data, which goes with the simulation to another worker. */
export interface LoopTotals extends LoopCounts {
  refusedCommands: number;
  sampleDelay: Delays;
  responseDelay: Delays;
  commandDelay: Delays;
}

export const noTotals = (): LoopTotals => ({
  samples: 0,
  missedSamples: 0,
  lateSamples: 0,
  refusedCommands: 0,
  sampleDelay: noDelays(),
  responseDelay: noDelays(),
  commandDelay: noDelays(),
});

type Verdict = 'missedSamples' | 'lateSamples' | undefined;

function verdictOn({ dueAtMs, periodMs, sentAtMs, answeredAtMs, next, ...timing }: Timing, nowMs: number): Verdict {
  if (periodMs === undefined || timing.isExcused) return undefined;
  if (timing.isUnread && !timing.isMet) return 'missedSamples';
  if (sentAtMs === undefined || sentAtMs - dueAtMs > periodMs) return 'lateSamples';
  if (timing.isMet || !next) return undefined;
  const resumedAtMs = next.sentAtMs ?? nowMs;
  const hasStalled = resumedAtMs - next.dueAtMs > periodMs / 2;
  const deadlineMs = Math.max(sentAtMs + periodMs, hasStalled ? resumedAtMs + periodMs / 2 : 0);
  return (answeredAtMs ?? nowMs) <= deadlineMs ? 'lateSamples' : 'missedSamples';
}

function isRipe({ periodMs, next, isMet, isExcused, sentAtMs }: Timing, nowMs: number): boolean {
  if (isMet && sentAtMs !== undefined) return true;
  if (!next || periodMs === undefined || isExcused) return next !== undefined || isMet === true;
  return nowMs > (next.sentAtMs ?? next.dueAtMs + LONGEST_UNSENT_MS) + periodMs;
}

export class LoopTally {
  /** They outlast their verdicts, so that a slow controller's delays are measured too. */
  private readonly unanswered = new Map<number, Timing>();
  private openCount = 0;
  /** Of those that await their verdict. */
  private oldest: Timing | undefined;
  private latest: Timing | undefined;

  constructor(
    readonly totals: LoopTotals,
    private readonly onCount: (what: keyof LoopCounts, count: number) => void,
  ) {}

  begin(timing: Timing, nowMs: number): void {
    this.count('samples', 1);
    if (this.oldest && this.latest) this.latest.next = timing;
    this.oldest ??= timing;
    this.latest = timing;
    this.openCount++;
    if (this.unanswered.size >= MOST_OPEN_SAMPLES) this.forgetOlderHalf();
    this.unanswered.set(timing.sample, timing);
    this.judge(nowMs);
  }

  /** For samples that nobody was there to hear. */
  addUnheard(count: number, verdict: NonNullable<Verdict>): void {
    this.interrupt();
    this.count('samples', count);
    this.count(verdict, count);
  }

  interrupt(): void {
    if (this.latest) this.latest.isExcused = true;
  }

  noteSent(timing: Timing, atMs: number): void {
    if (timing.sentAtMs !== undefined) return;
    timing.sentAtMs = atMs;
    addDelay(this.totals.sampleDelay, Math.max(0, atMs - timing.dueAtMs));
  }

  noteAnswer(sample: number, arrivedAtMs: number, nowMs: number): void {
    const timing = this.unanswered.get(sample);
    addDelay(this.totals.commandDelay, nowMs - arrivedAtMs);
    if (!timing) return;
    this.unanswered.delete(sample);
    this.noteSent(timing, arrivedAtMs);
    Object.assign(timing, { answeredAtMs: arrivedAtMs, isMet: timing === this.latest });
    addDelay(this.totals.responseDelay, Math.max(0, arrivedAtMs - (timing.sentAtMs ?? arrivedAtMs)));
  }

  /** With `isFinal`, time stands still, so nothing is left open but the latest sample. */
  judge(nowMs: number, isFinal = false): void {
    for (let timing = this.oldest; timing; timing = this.oldest) {
      const isForced = timing.next !== undefined && (isFinal || this.openCount > MOST_OPEN_SAMPLES);
      if (!isForced && !isRipe(timing, nowMs)) return;
      this.openCount--;
      const verdict = verdictOn(timing, nowMs);
      if (verdict) this.count(verdict, 1);
      this.oldest = timing.next;
      // Or one that is never answered would keep all later ones alive.
      timing.next = undefined;
    }
  }

  stats(): Omit<LoopStats, 'rate' | 'lockstep' | 'controllers'> {
    const { sampleDelay, responseDelay, commandDelay, ...counts } = this.totals;
    return {
      ...counts,
      sampleDelay: statsOfDelays(sampleDelay),
      responseDelay: statsOfDelays(responseDelay),
      commandDelay: statsOfDelays(commandDelay),
    };
  }

  private forgetOlderHalf(): void {
    for (const sample of [...this.unanswered.keys()].slice(0, MOST_OPEN_SAMPLES / 2)) this.unanswered.delete(sample);
  }

  private count(what: keyof LoopCounts, count: number): void {
    this.totals[what] += count;
    this.onCount(what, count);
  }
}
