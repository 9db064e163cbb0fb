// Counts the runs that lack the steady amplitude or phase that was asked for, by their reason.
import { withValues } from '../../core/scenario/parse-field-path.js';
import { MOST_DRIFT } from '../measures/steady-response.js';
import { hasDrive } from '../runs/run-wide-settings.js';
import type { GridPoint } from './grid.js';
import { isSteadyMeasure } from './options.js';
import type { Row } from './result-rows.js';
import type { SweepPlan } from './run-one-point.js';

export class UnsteadyRuns {
  private readonly asked: string[];
  private unsettledCount = 0;
  private swinglessCount = 0;

  constructor(
    private readonly plan: SweepPlan,
    private readonly runCount: number,
  ) {
    this.asked = [...new Set(plan.options.measure)].filter(isSteadyMeasure);
  }

  take(point: GridPoint, rows: Row[]): void {
    if (this.asked.length === 0) return;
    const pendulums = rows.filter(({ id }) => id !== undefined);
    // One that no drive reaches is not missed, beside one that has a drive.
    const driven = pendulums.filter(({ repeatCycles }) => repeatCycles !== undefined);
    const lacking = (driven.length > 0 ? driven : pendulums).filter((row) => row.steadyAmplitude === undefined);
    if (lacking.length === 0) return;
    const isSwinging = lacking.some(({ motion }) => motion !== 'at-rest' && motion !== 'rotating');
    if (isSwinging && hasDrive(withValues(this.plan.scenario, this.plan.targets, point))) this.unsettledCount++;
    else this.swinglessCount++;
  }

  get advice(): string[] {
    const names = this.asked.join(' or ');
    const reasons = [
      [
        this.unsettledCount,
        `had not settled to ${100 * MOST_DRIFT}%`,
        '; give a longer --max-time, unless they are chaotic',
      ],
      [this.swinglessCount, 'rest, rotate or have no drive', ''],
    ] as const;
    return reasons
      .filter(([count]) => count > 0)
      .map(([count, reason, cure]) => `${count} of ${this.runCount} runs ${reason}, so they have no ${names}${cure}`);
  }
}
