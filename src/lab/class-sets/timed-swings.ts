// A student's file as a notebook has it: for each length, the time of so many swings, taken a few times by stopwatch.
import { mean, range, sum } from 'd3-array';
import { badInput } from '../../core/basics/errors.js';
import { gaussianAt, noiseKeyOf } from '../../core/basics/keyed-random.js';
import type { WholeSwing } from '../../core/model/swing-types.js';
import { pendulumIdsIn, withValues } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { periodRatioAt } from '../periods/exact-period.js';
import { LocalEngine } from '../runs/in-process-engine.js';
import { runScenario } from '../runs/run-scenario.js';
import { type Axis, parseAxisTypedAs } from '../sweeps/parse-axis.js';
import { isOfLoop } from '../sweeps/scatter/loop-fields.js';
import { countOf, fixed, rounded } from '../text-tables.js';
import type { Apparatus, Bench, Measurements } from './apparatus.js';
import { type ClassSetOptions, DEFAULTS, MOST_IN_A_SET } from './options.js';

const STOPWATCH_DECIMALS = 2;
const AMPLITUDE_DECIMALS = 1;
const AMPLITUDE_TOLERANCE_RAD = 1e-9;
/** Beyond this share of g, a table is not that of a simple pendulum. */
const MOST_GRAVITY_SHIFT = 0.003;
/** A timing must be so many errors long, or one might come out below 0. */
const LEAST_ERRORS_IN_A_TIMING = 7;
/** How much longer than a small swing's the periods are taken to be, at each try. */
const SLOWNESSES = [1.25, 4, 16];
const MOST_SECONDS_OF_A_TRY = 20_000;

export class TimedSwings implements Apparatus {
  readonly scenario: ScenarioInput;
  readonly warnings: string[];
  private readonly lengths: Axis;
  private readonly swingCount: number;
  private readonly trialCount: number;
  private readonly errorSeconds: number;

  constructor(written: ScenarioInput, axes: readonly Axis[], lengths: string | number[], options: ClassSetOptions) {
    const pendulumCount = pendulumIdsIn(written).length;
    if (pendulumCount !== 1)
      throw badInput(`--lengths times one pendulum, and the scenario has ${pendulumCount || 'none'}`);
    for (const axis of axes) {
      if (axis.field === 'length') throw badInput(`--lengths and --scatter both set ${axis.name}; scatter gravity`);
      if (isOfLoop(axis) || axis.field === 'maxTime')
        throw badInput(`--scatter ${axis.name} would have no effect on a table of timed swings`);
    }
    const text = typeof lengths === 'string' ? lengths : lengths.map((cm) => `${cm}cm`).join();
    this.lengths = parseAxisTypedAs(`--lengths ${text}`, `length=${text}`, {});
    if (this.lengths.values.length > MOST_IN_A_SET.lengths)
      throw badInput(`--lengths has ${this.lengths.values.length} values; a table may have ${MOST_IN_A_SET.lengths}`);
    if (options.stopwatchError !== undefined && options.stopwatchError < 0)
      throw badInput(`--stopwatch-error is ${options.stopwatchError} s; it must not be below 0`);
    const { control } = written;
    this.scenario = { ...written, ...(control && { control: { ...control, lockstep: false, mqtt: false } }) };
    this.warnings = this.lengths.warnings;
    this.swingCount = options.swings ?? DEFAULTS.swings;
    this.trialCount = options.trials ?? DEFAULTS.trials;
    this.errorSeconds = options.stopwatchError ?? DEFAULTS.stopwatchErrorSeconds;
  }

  requireMeasurable(scenario: ScenarioInput, copyCount: number): void {
    const total = copyCount * this.lengths.values.length * this.swingCount;
    if (total > MOST_IN_A_SET.simulatedSwings)
      throw badInput(
        `the set would take ${total} swings, and may take ${MOST_IN_A_SET.simulatedSwings}; give fewer --copies, --lengths or --swings`,
      );
    for (const lengthCm of this.lengths.values) smallSwingSecondsOf(withValues(scenario, [this.lengths], [lengthCm]));
  }

  hasRandomErrors(): boolean {
    return this.errorSeconds > 0;
  }

  describe(): string {
    const { trialCount, swingCount, lengths, errorSeconds } = this;
    return `${countOf(trialCount, 'timing')} of ${countOf(swingCount, 'swing')} for each of ${countOf(lengths.values.length, 'length')}, with an error of ${errorSeconds} s`;
  }

  async measure({ scenario, signal }: Bench): Promise<Measurements> {
    const { swingCount, errorSeconds } = this;
    const trials = range(1, this.trialCount + 1);
    const ofTrials = trials.map((trial) => `Trial ${trial}: ${countOf(swingCount, 'swing')} (s)`);
    const rows = [['Length (cm)', ...ofTrials, 'Amplitude (deg)']];
    const warnings: string[] = [];
    for (const [row, lengthCm] of this.lengths.values.entries()) {
      const start = withValues(scenario, [this.lengths], [lengthCm]);
      const swings = await this.swingsAt(lengthCm, { scenario: start, signal }, warnings);
      const seconds = sum(swings.slice(0, swingCount), ({ period }) => period);
      if (seconds < LEAST_ERRORS_IN_A_TIMING * errorSeconds)
        throw badInput(
          `at ${lengthCm} cm a timing is ${fixed(seconds, STOPWATCH_DECIMALS)} s, too short for an error of ${errorSeconds} s; raise --swings, or lower --stopwatch-error`,
        );
      const periodRatio = meanPeriodRatioOf(swings);
      const gravityShift = Math.abs(((swingCount * periodRatio * smallSwingSecondsOf(start)) / seconds) ** 2 - 1);
      if (gravityShift > MOST_GRAVITY_SHIFT)
        warnings.push(
          `at ${lengthCm} cm it does not swing as a simple pendulum does, so the g of that formula is ${fixed(100 * gravityShift, 1)}% from the true one`,
        );
      const noiseKey = noiseKeyOf(scenario.seed ?? 0, `stopwatch ${row}`);
      rows.push([
        String(rounded(lengthCm, 9)),
        ...trials.map((trial) => fixed(seconds + errorSeconds * gaussianAt(noiseKey, trial), STOPWATCH_DECIMALS)),
        fixed(amplitudeDegreesWith(periodRatio), AMPLITUDE_DECIMALS),
      ]);
    }
    return { rows, warnings };
  }

  /** Those that are timed, and one more. */
  private async swingsAt(lengthCm: number, { scenario, signal }: Bench, warnings: string[]): Promise<WholeSwing[]> {
    const wantedCount = this.swingCount + 1;
    const periodSeconds = smallSwingSecondsOf(scenario);
    let count = 0;
    for (const slowness of SLOWNESSES) {
      const maxTime = Math.min(MOST_SECONDS_OF_A_TRY, Math.ceil((wantedCount + 1) * periodSeconds * slowness));
      const result = await runScenario({ ...scenario, maxTime }, { everySwing: true, signal });
      const swings = result.pendulums.at(0)?.swings ?? [];
      count = swings.length;
      if (count < wantedCount) continue;
      warnings.push(...result.warnings);
      if (result.collisionCount > 0) warnings.push(`at ${lengthCm} cm the pendulum collides, which changes its period`);
      return swings.slice(0, wantedCount);
    }
    throw badInput(
      count === 0
        ? `at ${lengthCm} cm the pendulum does not swing to and fro; give it an angle to start from, such as "angle: 10 deg"`
        : `at ${lengthCm} cm the pendulum makes only ${countOf(count, 'whole swing')}, and must outlast the ${this.swingCount} that are timed; lower --swings`,
    );
  }
}

/** Throws if the scenario is not valid. */
function smallSwingSecondsOf(scenario: ScenarioInput): number {
  const [{ length, gravity }] = new LocalEngine(scenario).simulation.scenario.pendulums;
  return 2 * Math.PI * Math.sqrt(length / 100 / Math.abs(gravity));
}

/** Of a simple pendulum with those amplitudes, over all swings but the last. */
function meanPeriodRatioOf(swings: WholeSwing[]): number {
  // A swing's own amplitude is that of its first half, a quarter of a swing before its middle.
  const atMiddles = swings.slice(1).map((next, index) => 0.75 * swings[index].amplitude + 0.25 * next.amplitude);
  return mean(atMiddles, (amplitudeRad) => periodRatioAt(Math.min(Math.PI, amplitudeRad))) ?? 1;
}

/** A swing fades while it is timed. The amplitude of its release would put a bias in g that no error bar covers. */
function amplitudeDegreesWith(periodRatio: number): number {
  let [low, high] = [0, Math.PI];
  while (high - low > AMPLITUDE_TOLERANCE_RAD) {
    const middle = (low + high) / 2;
    if (periodRatioAt(middle) < periodRatio) low = middle;
    else high = middle;
  }
  return (low * 180) / Math.PI;
}
