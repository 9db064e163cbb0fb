// A sweep from its plan to its last advice. Whoever has threads runs the points, and hands it their answers in order.
import { badInput, PendulumError } from '../../core/basics/errors.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { Target } from '../../core/scenario/parse-field-path.js';
import { UnsteadyRuns } from './unsteady-runs.js';
import type { Answer } from './batch-of-outcomes.js';
import type { Axis } from './parse-axis.js';
import { cornersOf, type GridPoint, gridOf, shardOf } from './grid.js';
import { STATE_NAMES } from '../../core/formula/expression.js';
import { isAmong, nearestWord } from '../../core/formula/names.js';
import { formulasOf, MEASURES, measuresSwings, type SweepOptions } from './options.js';
import { type Outcome, requireRunnable, type SweepPlan } from './run-one-point.js';
import { adviceOnEmptyColumns, columnsOf, refuseTakenName, type Row } from './result-rows.js';
import { mayRunSideBySide } from './side-by-side.js';
import { upAndDown } from './carry.js';
import { velocityToSolve } from '../questions/starting-energy.js';

const MOST_WARNINGS = 10;
export const MORE_WARNINGS = 'More warnings are left out.';

export class Sweep {
  readonly plan: SweepPlan;
  readonly points: GridPoint[];
  /** Those of the CSV, after the varied values. */
  readonly columns: string[];
  readonly unsteadyRuns: UnsteadyRuns;
  private readonly warned = new Set<string>();
  private readonly advised = new Set<string>();
  private hasMoved: boolean;
  private neverRoseCount = 0;
  private leftOutCount = 0;
  private leastJoules = Infinity;

  /** Throws what the runs would, as far as the grid's corners show it. */
  constructor(
    scenario: ScenarioInput,
    private readonly axes: Axis[],
    options: SweepOptions,
    /** They are not given again. */
    private readonly givenWarnings: readonly string[] = [],
  ) {
    const grid = gridOf(scenario, axes);
    const plan: SweepPlan = { scenario, targets: axes, options };
    for (const text of formulasOf(options)) refuseMisspeltName(text, scenario);
    const solved = velocityToSolve(scenario, options);
    const overwritten = solved && axes.find((axis) => overlap(axis, solved));
    if (overwritten)
      throw badInput(
        `--energy solves ${solved.name}, so --vary cannot set ${overwritten.name === solved.name ? 'it' : overwritten.name}`,
      );
    for (const corner of cornersOf(axes)) {
      try {
        requireRunnable(plan, corner);
      } catch (error) {
        throw error instanceof PendulumError ? errorAt(axes, corner, error) : error;
      }
    }
    for (const text of formulasOf(options)) refuseTakenName(text);
    this.columns = columnsOf(scenario, axes, options);
    for (const line of adviceOnEmptyColumns(scenario, axes, options)) this.advised.add(line);
    this.plan = { ...plan, isSideBySide: cornersOf(axes).every((corner) => mayRunSideBySide(plan, corner)) };
    this.points = options.carry ? upAndDown(axes, grid) : options.shard ? shardOf(grid, options.shard) : grid;
    this.unsteadyRuns = new UnsteadyRuns(plan, this.points.length);
    this.hasMoved = this.points.length === 0;
  }

  /** Returns the run's rows, and those of its warnings that are new. Throws if it failed. */
  take(point: GridPoint, answer: Answer): { rows: Row[]; warnings: string[] } {
    const { axes, warned } = this;
    if ('code' in answer) throw errorAt(axes, point, answer);
    const { until, sectionAt } = this.plan.options;
    if (answer.leastJoules !== undefined) {
      this.leftOutCount++;
      this.leastJoules = Math.min(this.leastJoules, answer.leastJoules);
    } else if (until !== undefined && sectionAt === undefined && answer.rows[0].time === undefined)
      this.neverRoseCount++;
    this.unsteadyRuns.take(point, answer.rows);
    this.hasMoved ||= answer.rows.some(({ motion }) => motion !== 'at-rest');
    for (const line of adviceOn(answer, this.plan.options)) this.advised.add(line);
    const warnings = answer.warnings.flatMap((warning) => {
      const isKnown = warned.has(warning) || this.givenWarnings.some((line) => line.endsWith(warning));
      if (isKnown || warned.size > MOST_WARNINGS) return [];
      return warned.add(warning).size <= MOST_WARNINGS ? `at ${describe(axes, point)}: ${warning}` : MORE_WARNINGS;
    });
    return { rows: answer.rows, warnings };
  }

  /** Once all runs have been taken. */
  get advice(): string[] {
    const { options } = this.plan;
    const advice = [...this.advised, ...this.unsteadyRuns.advice];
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
      this.neverRoseCount > 0 &&
        `In ${share(this.neverRoseCount)} ${String(until)} never rose through 0, so they have no time.`,
      this.leftOutCount > 0 &&
        `${share(this.leftOutCount)} cannot start with as little as ${String(energy)} J, and are left out.`,
    ].filter((line) => line !== false);
  }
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
  return axes.map(({ name }, axis) => `${name}=${point[axis]}`).join(', ');
}
