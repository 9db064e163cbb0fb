import type { Simulation } from '../../../core/engine/simulation.js';
import { COST, LIGHT_ALLOWANCE } from '../../../core/basics/work-budget.js';
import type { Usage } from '../worker-messages.js';

/** A share is taken over at least this long. */
const LEAST_SPAN_MS = 250;
/** A light simulation keeps well within what the light worker allows, so that it is not sent away again at once. */
const LONGEST_LIGHT_SLICE_MS = 15;
const MOST_LIGHT_ITEMS = (0.8 * LIGHT_ALLOWANCE) / COST.item;

type Counts = Pick<Usage, 'ticks' | 'collisions' | 'solverIterations'>;
const noCounts = (): Counts => ({ ticks: 0, collisions: 0, solverIterations: 0 });

/** What this worker has computed of one simulation. It is read off once a slice, and never goes back with time. */
export class WorkTally {
  private counts = noCounts();
  private simulation: Simulation | undefined;
  private seen = noCounts();
  /** Work toward a tick that has yet to end. */
  private carriedMs = 0;
  private span: { startMs: number; workMs: number; longestMs: number };
  private lastSpan = { workShare: 0, longestMs: Infinity };

  constructor(
    nowMs: number,
    private readonly onTickTime: (seconds: number) => void,
  ) {
    this.span = { startMs: nowMs, workMs: 0, longestMs: 0 };
  }

  /** Call before a slice with no time, and after it with the time that it took. */
  note(simulation: Simulation, workMs = 0, hasMovedTime = false): void {
    const { seen, counts, span } = this;
    span.workMs += workMs;
    span.longestMs = Math.max(span.longestMs, workMs);
    const reading = {
      ticks: simulation.now.tick,
      collisions: simulation.control.collisionCount,
      solverIterations: simulation.world.pipeline.solveCount,
    };
    const isSameRun = simulation === this.simulation;
    this.simulation = simulation;
    this.seen = reading;
    this.carriedMs = isSameRun ? this.carriedMs + (hasMovedTime ? workMs : 0) : 0;
    if (!isSameRun) return;
    const ticks = reading.ticks - seen.ticks;
    counts.ticks += ticks;
    counts.collisions += reading.collisions - seen.collisions;
    counts.solverIterations += reading.solverIterations - seen.solverIterations;
    if (ticks === 0) return;
    this.onTickTime(this.carriedMs / ticks / 1000);
    this.carriedMs = 0;
  }

  take(nowMs: number, itemCount: number): Counts & Pick<Usage, 'workShare' | 'isLight'> {
    const { counts, span } = this;
    if (nowMs - span.startMs >= LEAST_SPAN_MS) {
      this.lastSpan = { workShare: span.workMs / (nowMs - span.startMs), longestMs: span.longestMs };
      this.span = { startMs: nowMs, workMs: 0, longestMs: 0 };
    }
    this.counts = noCounts();
    const { workShare, longestMs } = this.lastSpan;
    return { ...counts, workShare, isLight: itemCount <= MOST_LIGHT_ITEMS && longestMs <= LONGEST_LIGHT_SLICE_MS };
  }
}
