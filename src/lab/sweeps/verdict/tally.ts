// What the judged runs of a sweep add up to.
import { groups, least, rollups } from 'd3-array';
import { withValues } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioWithExpect } from '../../../core/scenario/file/scenario-file.js';
import { type GridPoint, runNumberOf } from '../grid.js';
import type { Axis } from '../parse-axis.js';
import type { SweepPlan } from '../run-one-point.js';
import { isScattered } from '../scatter/parse-scatter.js';
import { type Explanation, explanationsOf } from './explain-failures.js';
import { COULD_NOT_START, type Judgement, textOfFailure } from './judge-run.js';
import { confidenceIntervalOf } from './pass-rate.js';

export interface PassRate {
  runCount: number;
  passedCount: number;
  /** From 0 to 1. */
  passRate: number;
  /** Wilson's, at 95%. */
  confidenceInterval: [low: number, high: number];
}

export interface WorstRun {
  /** From 1: the number of its draw, or with no scatter its place in the sweep. */
  run: number;
  varied: Record<string, number>;
  passed: boolean;
  margin?: number;
  failure?: string;
  stateHash?: string;
  /** With its `expect`. */
  scenario: ScenarioWithExpect;
}

export interface SweepVerdict extends PassRate {
  /** For a scatter that also varies a field: by that field's values. */
  byVaried: (PassRate & { varied: Record<string, number> })[];
  /** The commonest first. A run may fail in several ways. */
  failures: { cause: string; runCount: number }[];
  /** The most telling first, and none that chance would explain. */
  explainingFields: Explanation[];
  /** That of the least margin. One that broke down is worse still. Absent if none could start. */
  worst?: WorstRun;
}

export interface JudgedRun extends Judgement {
  point: GridPoint;
  run: number;
  passed: boolean;
  stateHash?: string;
}

/** The seed of the noise has no order in which failures could gather. */
export const isTelling = (axis: Axis): boolean =>
  axis.field !== 'seed' && (isScattered(axis) || axis.values.length > 1);

export class Tally {
  readonly runs: JudgedRun[] = [];

  constructor(
    private readonly plan: SweepPlan,
    private readonly axes: Axis[],
    /** The runs of the shards before this one. */
    private readonly skippedCount: number,
  ) {}

  take(point: GridPoint, judgement: Judgement, stateHash: string | undefined): void {
    const run = runNumberOf(point, this.axes) ?? this.skippedCount + this.runs.length + 1;
    this.runs.push({ ...judgement, point, run, passed: judgement.failures.length === 0, stateHash });
  }

  /** Of every field, whether or not it may be named. */
  explanations(names = this.axes.map(({ name }) => name)) {
    const { axes, runs } = this;
    const repeatCount = Math.ceil(runs.length / drawCountIn(runs));
    const fields = axes.flatMap((axis, place) =>
      isTelling(axis)
        ? {
            name: names[place],
            values: runs.map(({ point }) => point[place]),
            repeatCount: isScattered(axis) ? repeatCount : 1,
          }
        : [],
    );
    return explanationsOf(
      fields,
      runs.map(({ passed }) => !passed),
    );
  }

  /** `names` are what it calls the axes. */
  verdict(names = this.axes.map(({ name }) => name)): SweepVerdict {
    const { axes, runs } = this;
    const varied = axes.filter((axis) => !isScattered(axis));
    const isGrouped = varied.length < axes.length && varied.some(({ values }) => values.length > 1);
    const alike = isGrouped ? groups(runs, ({ point }) => point.slice(0, varied.length).join()) : [];
    const causes = runs.flatMap(({ failures }) => failures.map(({ cause }) => cause));
    return {
      ...passRateOf(runs),
      byVaried: alike.map(([, group]) => ({
        varied: valuesByName(names.slice(0, varied.length), group[0].point),
        ...passRateOf(group),
      })),
      failures: rollups(causes, ({ length }) => length, String)
        .map(([cause, runCount]) => ({ cause, runCount }))
        .sort((p, q) => q.runCount - p.runCount),
      explainingFields: this.explanations(names).flatMap(({ isSignificant, ...each }) => (isSignificant ? each : [])),
      worst: this.worst(names),
    };
  }

  private worst(names: string[]): WorstRun | undefined {
    const started = this.runs.filter(({ failures }) => failures.at(0)?.cause !== COULD_NOT_START);
    const worst = least(started, ({ margin, passed }) => margin ?? (passed ? Infinity : -Infinity));
    if (!worst) return undefined;
    const { scenario, targets, expect } = this.plan;
    const { run, point, passed, margin, failures, stateHash } = worst;
    return {
      run,
      varied: valuesByName(names, point),
      passed,
      margin,
      failure: failures.map(textOfFailure).at(0),
      stateHash,
      scenario: { ...withValues(scenario, targets, point), expect },
    };
  }
}

const valuesByName = (names: string[], point: GridPoint) =>
  Object.fromEntries(names.map((name, place) => [name, point[place]]));

/** Runs of one draw are not independent, so they count as one trial. */
const drawCountIn = (runs: JudgedRun[]): number => new Set(runs.map(({ run }) => run)).size;

export function passRateOf(runs: JudgedRun[]): PassRate {
  const passedCount = runs.filter(({ passed }) => passed).length;
  const passRate = passedCount / runs.length;
  const confidenceInterval = confidenceIntervalOf(passRate, drawCountIn(runs));
  return { runCount: runs.length, passedCount, passRate, confidenceInterval };
}
