// A sweep from its plan to its last advice. Whoever has threads runs the points, and hands it their answers in order.
import { range } from 'd3-array';
import { badInput, PendulumError } from '../../core/basics/errors.js';
import { present } from '../../core/basics/without-undefined.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { type Target, withValues } from '../../core/scenario/parse-field-path.js';
import { UnsteadyRuns } from './unsteady-runs.js';
import type { Answer } from './batch-of-outcomes.js';
import type { Axis } from './parse-axis.js';
import { cornersOf, type GridPoint, gridOf, runNumberOf } from './grid.js';
import { STATE_NAMES } from '../../core/formula/expression.js';
import { isAmong, nearestWord } from '../../core/formula/names.js';
import { DEFAULT_RUNS, formulasOf, MEASURES, measuresSwings, type SweepOptions } from './options.js';
import { type Outcome, requireRunnable, type SweepPlan } from './run-one-point.js';
import { adviceOnEmptyColumns, columnsOf, refuseTakenName, type Row, runColumnsOf } from './result-rows.js';
import { mayRunSideBySide } from './side-by-side.js';
import { upAndDown } from './carry.js';
import { velocityToSolve } from '../questions/starting-energy.js';
import { Draws } from './scatter/draws.js';
import { noiseAxesOf, warningsOfIdleLoop } from './scatter/loop-fields.js';
import { isScattered } from './scatter/parse-scatter.js';
import { EarlyBreakdowns } from './verdict/early-breakdowns.js';
import { shardOf } from './run-ranges.js';
import { hasNoResult, requireCheckable, textOfFailure } from './verdict/judge-run.js';
import { Tally } from './verdict/tally.js';

const MOST_WARNINGS = 10;
const NUMBER = /(?<![[\w])-?\d[\d.]*(e[+-]?\d+)?/g;
export const MORE_WARNINGS = 'More warnings are left out.';

export class Sweep {
  readonly plan: SweepPlan;
  /** Those that were named, and the seed of the noise if that is drawn. */
  readonly axes: Axis[];
  readonly points: GridPoint[];
  /** One that is known to load, for the units of formulas. */
  readonly firstScenario: ScenarioInput;
  /** They are known before any run, as are the axes' own. */
  readonly firstWarnings: string[];
  /** If the runs are checked. */
  readonly tally: Tally | undefined;
  /** Those that broke down, or failed their check. */
  failedCount = 0;
  /** Those of the CSV, after the varied values. */
  readonly columns: string[];
  readonly unsteadyRuns: UnsteadyRuns;
  /** They are not given again. */
  private readonly givenWarnings: readonly string[];
  private readonly drawNotes: string[];
  private readonly earlyBreakdowns: EarlyBreakdowns;
  private readonly warned = new Set<string>();
  private readonly advised = new Set<string>();
  private hasMoved: boolean;
  private neverRoseCount = 0;
  private leftOutCount = 0;
  private leastJoules = Infinity;

  /** Throws what the runs would, as far as the ends of the ranges show it. `named` has the scattered axes last. */
  constructor(scenario: ScenarioInput, named: Axis[], options: SweepOptions, file: Partial<ScenarioFile> = {}) {
    const { expect, writtenUnits, warnings = [] } = file;
    const axes = withNoise(scenario, named, options);
    const isScatter = axes.some(isScattered);
    const drawCount = isScatter ? (options.runs ?? DEFAULT_RUNS) : 1;
    const grid = gridOf(scenario, axes, drawCount);
    if (options.check) requireCheckable(expect, isScatter);
    const plan: SweepPlan = { scenario, targets: axes, options, ...(options.check && { expect, writtenUnits }) };
    [this.axes, this.givenWarnings] = [axes, warnings];
    for (const text of formulasOf(options)) refuseMisspeltName(text, scenario);
    const solved = velocityToSolve(scenario, options);
    const overwritten = solved && axes.find((axis) => overlap(axis, solved));
    if (overwritten)
      throw badInput(
        `--energy solves ${solved.name}, so ${isScattered(overwritten) ? '--scatter' : '--vary'} cannot set ${overwritten.name === solved.name ? 'it' : overwritten.name}`,
      );
    const draws = new Draws(scenario, axes, options.seed ?? 0);
    const corners = cornersOf(axes.filter((axis) => !isScattered(axis))).flatMap((corner) => draws.trialsAt(corner));
    for (const corner of corners) {
      try {
        requireRunnable(plan, corner);
      } catch (error) {
        throw error instanceof PendulumError ? errorAt(axes, corner, error) : error;
      }
    }
    for (const text of formulasOf(options)) refuseTakenName(text, runColumnsOf(axes, options));
    this.columns = columnsOf(scenario, axes, options);
    for (const line of adviceOnEmptyColumns(scenario, axes, options)) this.advised.add(line);
    this.plan = { ...plan, isSideBySide: corners.every((corner) => mayRunSideBySide(plan, corner)) };
    this.firstScenario = withValues(scenario, axes, corners[0]);
    const [start, end] = shardOf(grid.length * drawCount, options.shard);
    const pointAt = (at: number) =>
      isScatter ? draws.pointOf(grid[Math.floor(at / drawCount)], (at % drawCount) + 1) : grid[at];
    this.points = options.carry ? upAndDown(axes, grid) : range(start, end).map(pointAt);
    this.firstWarnings = [
      ...(options.controller === undefined ? warningsOfIdleLoop(scenario, axes, options) : []),
      ...draws.warnings,
    ];
    this.drawNotes = draws.notes;
    this.tally = options.check ? new Tally(plan, axes, start) : undefined;
    this.earlyBreakdowns = new EarlyBreakdowns(this.points.length);
    this.unsteadyRuns = new UnsteadyRuns(plan, this.points.length);
    this.hasMoved = this.points.length === 0;
  }

  /** Returns the run's rows, and those of its warnings that are new. Throws if it ends the sweep. */
  take(point: GridPoint, answer: Answer): { rows: Row[]; warnings: string[] } {
    const { axes, warned } = this;
    if ('code' in answer) throw errorAt(axes, point, answer);
    this.earlyBreakdowns.take(answer);
    const { until, sectionAt } = this.plan.options;
    const hasBrokenDown = answer.judgement !== undefined && hasNoResult(answer.judgement);
    if (answer.leastJoules !== undefined) {
      this.leftOutCount++;
      this.leastJoules = Math.min(this.leastJoules, answer.leastJoules);
    } else if (!hasBrokenDown && until !== undefined && sectionAt === undefined && answer.rows[0].time === undefined)
      this.neverRoseCount++;
    if (!hasBrokenDown) this.unsteadyRuns.take(point, answer.rows);
    this.hasMoved ||= answer.rows.some(({ motion }) => motion !== 'at-rest');
    for (const line of adviceOn(answer, this.plan.options)) this.advised.add(line);
    // Said at once, since every other run may be about to do the same.
    const breakdowns = hasBrokenDown
      ? (answer.judgement?.failures ?? []).map((each) => `it ${textOfFailure(each)}`)
      : [];
    const warnings = [...breakdowns, ...answer.warnings].flatMap((warning) => {
      // No two draws have the same numbers, so those do not make a warning new.
      const kind = axes.some(isScattered) ? warning.replace(NUMBER, '') : warning;
      const isKnown = warned.has(kind) || this.givenWarnings.some((line) => line.endsWith(warning));
      if (isKnown || warned.size > MOST_WARNINGS) return [];
      return warned.add(kind).size <= MOST_WARNINGS ? `at ${describe(axes, point)}: ${warning}` : MORE_WARNINGS;
    });
    return { rows: this.judgedRows(point, answer), warnings };
  }

  private judgedRows(point: GridPoint, { rows, judgement }: Outcome): Row[] {
    const run = runNumberOf(point, this.axes);
    if (run === undefined && !judgement) return rows;
    const failure = judgement?.failures.map(textOfFailure).at(0);
    if (failure !== undefined) this.failedCount++;
    if (judgement) this.tally?.take(point, judgement, rows.at(0)?.stateHash);
    const first = present({ run, passed: this.tally && failure === undefined, margin: judgement?.margin });
    return rows.map((row) => ({ ...first, ...row, ...present({ failure }) }));
  }

  /** Once all runs have been taken. */
  get advice(): string[] {
    const { options } = this.plan;
    const advice = [...this.advised, ...this.unsteadyRuns.advice];
    if (!this.tally && this.failedCount > 0)
      advice.push(`${this.failedCount} of ${this.points.length} runs have no result; the column failure says why`);
    if (this.leftOutCount > 0 && this.leftOutCount === this.points.length)
      advice.push(
        `no run can start with ${String(options.energy)} J; the least that any has is ${Number(this.leastJoules.toPrecision(10))} J`,
      );
    else if (!this.hasMoved && !options.section && measuresSwings(options))
      advice.push('every pendulum ends at rest; give a start, such as --vary angle=10deg');
    return advice;
  }

  /** Once all runs have been taken: what is to be expected of such a sweep, and so is no warning. */
  get notes(): string[] {
    const { until, energy } = this.plan.options;
    const share = (count: number) => `${count} of ${this.points.length} runs`;
    return [
      ...this.drawNotes,
      this.neverRoseCount > 0 &&
        `In ${share(this.neverRoseCount)} ${String(until)} never rose through 0, so they have no time.`,
      this.leftOutCount > 0 &&
        `${share(this.leftOutCount)} cannot start with as little as ${String(energy)} J, and are left out.`,
    ].filter((line) => line !== false);
  }
}

function withNoise(scenario: ScenarioInput, named: Axis[], { runs, seed, controller, carry }: SweepOptions): Axis[] {
  const isDrawn = named.some(isScattered) || (runs ?? seed) !== undefined;
  const axes = isDrawn && controller !== undefined ? [...named, ...noiseAxesOf(scenario, named)] : named;
  if (isDrawn && !axes.some(isScattered))
    throw badInput(
      `${runs === undefined ? '--seed' : '--runs'} needs something to draw: a field in --scatter, or a noisy sensor that a controller reads`,
    );
  if (isDrawn && carry) throw badInput('give --carry or --scatter, not both');
  return axes;
}

/** Both set one field of some body. */
function overlap(first: Target, second: Target): boolean {
  const [[kind, id], [otherKind, otherId]] = [first, second].map(({ owner, partId }) =>
    typeof owner === 'number' ? ['all', owner] : [owner, partId],
  );
  return (
    first.field === second.field && kind === otherKind && (id === undefined || otherId === undefined || id === otherId)
  );
}

/** As a formula, it would be taken for a parameter that is missing. */
function refuseMisspeltName(text: string, { parameters = {} }: ScenarioInput): void {
  const isFormula = !/^\w+$/.test(text) || isAmong(STATE_NAMES, text) || Object.hasOwn(parameters, text);
  const meant = isFormula ? undefined : nearestWord(text, Object.keys(MEASURES));
  if (meant) throw badInput(`--measure is ${text}; did you mean ${meant}?`);
}

/** On a period that is not the one which its reader probably has in mind. */
function adviceOn({ rows, hasSwingChanged }: Outcome, { swing }: SweepOptions): string[] {
  if (swing) return [];
  const irregular = rows.filter(({ motion }) => motion === 'irregular');
  return [
    hasSwingChanged &&
      'the swing changes during a run, and period and amplitude are those of the last; choose with --swing first, last or all',
    irregular.some(({ repeatCycles }) => repeatCycles === 0) &&
      'some driven runs do not repeat, so they have no period or amplitude; give a longer --max-time to let them settle, or see --section',
    irregular.some(({ repeatCycles }) => repeatCycles === undefined) &&
      'some runs are irregular, as in beats or chaos, so they have no period or amplitude; --swing all lists their swings',
  ].filter((line): line is string => Boolean(line));
}

function errorAt(axes: Axis[], point: GridPoint, { code, message }: Pick<PendulumError, 'code' | 'message'>) {
  return new PendulumError(code, `at ${describe(axes, point)}: ${message}`);
}

function describe(axes: Axis[], point: GridPoint): string {
  const [run, values] = [runNumberOf(point, axes), axes.map(({ name }, axis) => `${name}=${point[axis]}`)];
  if (run === undefined) return values.join(', ');
  return [...values.filter((_, axis) => !isScattered(axes[axis])), `run ${run}`].join(', ');
}
