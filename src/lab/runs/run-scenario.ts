import type { Command } from '../../core/engine/commands.js';
import { SwingRecorder } from '../measures/swing-recorder.js';
import { CollisionLog } from '../../core/model/collision-log.js';
import type { Measures } from '../../core/model/swing-types.js';
import type { Collision } from '../../core/model/state-types.js';
import { compareInstants, earlierOf, type Instant, NEVER, secondsOf, type Target } from '../../core/basics/time.js';
import type { ExpectationCheck } from '../../core/scenario/expect/check.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { badInput } from '../../core/basics/errors.js';
import { QuestionedRun } from '../questions/questioned-run.js';
import { withStartingEnergy } from '../questions/starting-energy.js';
import { controllerDriver, type Driver } from './command-sources.js';
import { LocalEngine } from './in-process-engine.js';
import { MotionWatch } from './watch-expectations.js';
import { checkingObserver, samplingObserver, sectionObserver } from './run-samplers.js';
import type { RunOptions, RunResult } from './types.js';
import { MAX_COLLISIONS, requireAnEnd } from './run-wide-settings.js';

/** How long it computes before signals and I/O get their turn. */
const SLICE_MS = 10;
const NOT_MEASURED: Measures = { motion: 'no-whole-swing' };

/** Runs a scenario flat out to its `maxTime`, in this process, and measures each pendulum's latest swing. */
export function runScenario(scenario: ScenarioInput, options: RunOptions = {}): Promise<RunResult> {
  return runChecked(scenario, options, undefined);
}

/** The same, for a caller that reads no period, amplitude or motion. */
export function runWithoutSwings(scenario: ScenarioInput, options: RunOptions): Promise<RunResult> {
  return runChecked(scenario, { ...options, skipsSwings: true }, undefined);
}

export async function runChecked(
  scenario: ScenarioInput,
  { samplers = [], controller, ...options }: RunOptions & { skipsSwings?: boolean },
  check: ExpectationCheck | undefined,
  driver: Driver | undefined = controller === undefined ? undefined : controllerDriver(controller),
): Promise<RunResult> {
  const { scenario: start, solved } = withStartingEnergy(scenario, options);
  const local = new LocalEngine(start);
  const engine = local.simulation;
  requireAnEnd(scenario);
  const questions = new QuestionedRun(local, options);
  if (options.lyapunov && driver)
    throw badInput(
      '--lyapunov cannot follow a controller, whose law it does not know; write that as a formula in forces',
    );
  const meter = options.lyapunov
    ? new (await import('../chaos/lyapunov-meter.js')).LyapunovMeter(
        engine,
        options.lyapunov === true ? 'all' : 'largest',
      )
    : undefined;
  const watch = check && new MotionWatch(engine.world, check);
  const run = new Run(
    local,
    options.skipsSwings ? undefined : new SwingRecorder(engine, engine.scenario.maxTime, options.everySwing),
  );
  const observers = samplers.map((sampler) =>
    sampler.rate === 'drive-cycle' ? sectionObserver(sampler, engine) : samplingObserver(sampler, engine),
  );
  if (watch) observers.push(checkingObserver(check, watch));
  if (meter) observers.push(meter);
  const isDue = (at: Instant) => !engine.control.isReturnDue && compareInstants(at, engine.now) <= 0;
  for (let sliceEndMs = 0; ;) {
    while (driver && isDue(driver.dueAt) && !engine.control.isFinished) run.apply(await driver.take(engine));
    let target: Target = earlierOf(
      { tick: engine.now.tick + 1, thirds: 0 },
      earlierOf(driver?.dueAt ?? NEVER, run.recorder?.dueAt ?? NEVER),
    );
    for (const observer of observers) {
      // At a stop-and-reset, the state of that instant is the one after the return.
      while (isDue(engine.aim(observer.dueAt))) await observer.look(engine.world);
      const aim = engine.aim(observer.dueAt);
      const { tick, thirds } = earlierOf(target, aim);
      target = { tick, thirds, seconds: aim.seconds ?? target.seconds };
    }
    const hadFinished = engine.control.isFinished;
    const haltAt = questions.nextHalt(driver?.dueAt ?? NEVER);
    if (engine.control.isFinished) {
      if (hadFinished) break;
      run.takeNote();
      meter?.look();
      break;
    }
    if (compareInstants(haltAt, target) < 0) target = { ...haltAt, seconds: target.seconds };
    if (performance.now() >= sliceEndMs) {
      options.onProgress?.(secondsOf(engine.now), engine.scenario.maxTime);
      await nextTurn();
      options.signal?.throwIfAborted();
      sliceEndMs = performance.now() + SLICE_MS;
    }
    run.tickToward(target);
  }
  const ofDriver = driver ? ((await driver.close?.(engine.loop.settings)) ?? []) : warningsOfNoController(scenario);
  watch?.showEnd();
  if (check) check.firstCollision = run.firstCollision;
  const [ending, { warnings, ...answers }] = [run.result(), questions.answers()];
  return {
    ...ending,
    ...answers,
    ...(solved && { solved }),
    ...(meter && { lyapunov: meter.exponents() }),
    warnings: [...ofDriver, ...ending.warnings, ...warnings],
  };
}

/** Lets the event loop go round. A timer would idle for 1 to 4 ms, and browsers have no `setImmediate`. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener('message', () => {
      port1.close();
      resolve();
    });
    port1.start();
    port2.postMessage(0);
  });
}

function warningsOfNoController({ control = {} }: ScenarioInput): string[] {
  const setting = (['lockstep', 'mqtt'] as const).find((name) => control[name]);
  if (!setting) return [];
  return [
    `control.${setting} is set, but the run had no controller: give one with --controller COMMAND, or as the library's controller option`,
  ];
}

class Run {
  firstCollision: Collision | undefined;
  private readonly collisions = new CollisionLog(MAX_COLLISIONS);

  constructor(
    private readonly engine: LocalEngine,
    readonly recorder: SwingRecorder | undefined,
  ) {
    this.takeNote();
  }

  tickToward(target: Target): void {
    this.engine.tickToward(target);
    this.takeNote();
  }

  apply(command: Command): void {
    this.engine.apply(command);
    const news = this.engine.simulation.takeNews();
    if (news) this.takeNote(news);
  }

  result(): RunResult {
    const state = this.engine.simulation.state({ limit: Infinity });
    return {
      ...state,
      pendulums: state.pendulums.map((pendulum) =>
        Object.assign(pendulum, this.recorder?.measuresOf(pendulum.id) ?? NOT_MEASURED),
      ),
      warnings: this.engine.warnings,
      collisions: this.collisions.slice(),
    };
  }

  takeNote(news = this.engine.simulation.takeNews()): void {
    this.firstCollision ??= news?.collisions.at(0);
    for (const collision of news?.collisions ?? []) this.collisions.push(collision);
    this.recorder?.look(news);
  }
}
