import { setImmediate as nextTurn } from 'node:timers/promises';
import { MAX_COLLISIONS, requireAnEnd } from '../client/run-on-master.js';
import { Recent } from '../model/recent.js';
import type { Collision } from '../model/reports.js';
import { compareInstants, earlierOf, secondsOf, type Target } from '../model/time.js';
import type { ExpectationCheck } from '../scenario/expectation-check.js';
import type { ScenarioInput } from '../scenario/schema.js';
import { unitWarningsOf } from '../scenario/unit-warnings.js';
import { LocalEngine } from './local-engine.js';
import { checkingObserver, samplingObserver } from './observers.js';
import { SwingRecorder } from './swing-recorder.js';
import type { RunOptions, RunResult } from './types.js';

/** How long it computes before signals and I/O get their turn. */
const SLICE_MS = 10;

/** Runs a scenario flat out to its `maxTime`, in this process, and measures each pendulum's latest swing. */
export function runScenario(scenario: ScenarioInput, options: RunOptions = {}): Promise<RunResult> {
  return runChecked(scenario, options, undefined);
}

/** The same for a program's plain numbers, whose units no reader of text has looked at. */
export async function runWithUnitWarnings(scenario: ScenarioInput, options: RunOptions = {}): Promise<RunResult> {
  const result = await runScenario(scenario, options);
  return { ...result, warnings: [...unitWarningsOf(scenario), ...result.warnings] };
}

export async function runChecked(
  scenario: ScenarioInput,
  { samplers = [], ...options }: RunOptions,
  check: ExpectationCheck | undefined,
): Promise<RunResult> {
  const local = new LocalEngine(scenario);
  const engine = local.simulation;
  requireAnEnd(scenario);
  const observers = [...samplers.map(samplingObserver), ...(check ? [checkingObserver(check)] : [])];
  const run = new Run(local);
  for (let sliceEndMs = 0; ;) {
    let target: Target = { tick: engine.now.tick + 1, thirds: 0 };
    for (const observer of observers) {
      // At a stop-and-reset, the state of that instant is the one after the return.
      while (!engine.control.isReturnDue && compareInstants(engine.aim(observer.dueAt), engine.now) <= 0)
        await observer.look(engine.world);
      const aim = engine.aim(observer.dueAt);
      target = { ...earlierOf(target, aim), seconds: aim.seconds ?? target.seconds };
    }
    if (engine.control.isFinished) break;
    if (performance.now() >= sliceEndMs) {
      options.onProgress?.(secondsOf(engine.now), engine.scenario.maxTime);
      await nextTurn();
      options.signal?.throwIfAborted();
      sliceEndMs = performance.now() + SLICE_MS;
    }
    run.tickToward(target);
  }
  if (check) check.firstCollision = run.firstCollision;
  return run.result();
}

class Run {
  firstCollision: Collision | undefined;
  private readonly recorder: SwingRecorder;
  private readonly collisions = new Recent<Collision>(MAX_COLLISIONS);

  constructor(private readonly engine: LocalEngine) {
    this.recorder = new SwingRecorder(engine.simulation);
    this.takeNote();
  }

  tickToward(target: Target): void {
    this.engine.tickToward(target);
    this.takeNote();
  }

  result(): RunResult {
    const state = this.engine.simulation.state({ limit: Infinity });
    return {
      ...state,
      pendulums: state.pendulums.map((pendulum) => Object.assign(pendulum, this.recorder.swingOf(pendulum.id))),
      warnings: this.engine.warnings,
      collisions: this.collisions.slice(),
    };
  }

  private takeNote(): void {
    const news = this.engine.simulation.takeNews();
    this.firstCollision ??= news?.collisions.at(0);
    for (const collision of news?.collisions ?? []) this.collisions.push(collision);
    this.recorder.look(news);
  }
}
