import type { z } from 'zod';
import { amount } from '../cluster/coordinator/calls/advance-calls.js';
import { commandOfAnswer, commandOfStep } from '../core/engine/commands.js';
import type { Simulation as Engine } from '../core/engine/simulation.js';
import { refusal } from '../core/basics/errors.js';
import { KEPT, LIMITS } from '../core/basics/limits.js';
import type { LoopSample } from '../core/model/control-loop-types.js';
import type { Collision, EngineState, EventRecord } from '../core/model/state-types.js';
import { steppedBy } from '../core/basics/drift-free-time-steps.js';
import { compareInstants, earlierOf, type Instant } from '../core/basics/time.js';
import { listOf, objectOf, parse } from '../core/scenario/input-checks.js';
import { answerSchema, inputFields } from '../core/scenario/control-loop-schema.js';
import { Resolver } from '../core/scenario/fill-defaults.js';
import { type EventInput, eventSchema } from '../core/scenario/schema.js';
import { unitWarningsOf } from '../core/scenario/warnings/unit-warnings.js';
import type { LocalEngine } from '../lab/runs/in-process-engine.js';

const eventList = objectOf({ events: listOf(eventSchema, LIMITS.pendingEvents) });
const stepSchema = objectOf({ ...inputFields, seconds: amount.optional() });

/** What the library's `Simulation` does, for an engine that may also be one taken up from a snapshot. */
export class SteppedSimulation {
  readonly #local: LocalEngine;
  readonly #unreportedCollisions: Collision[] = [];
  readonly #unitWarnings = new Set<string>();

  constructor(local: LocalEngine, given: object = {}) {
    this.#local = local;
    this.#doubtUnits(given);
    this.#takeNews();
  }

  /**
   * Ends at `maxTime` at the latest and, in lockstep, at the next sample. Returns the collisions since the advance or
   * step before.
   */
  advance(seconds: number): Collision[] {
    const { loop, now } = this.#runningEngine();
    const target = steppedBy(now, parse(amount, seconds, 'seconds'));
    if (loop.awaitedSample !== undefined)
      throw refusal(`time waits for a command that names sample ${loop.awaitedSample}, since control.lockstep is set`);
    return this.#moveTo(loop.settings.lockstep ? earlierOf(target, loop.nextSampleAt) : target);
  }

  /** Gives the inputs, through any actuators, and goes on: by default for a tick or, with `control`, to the next sample. */
  step(request: z.input<typeof stepSchema> = {}): Collision[] {
    const engine = this.#runningEngine();
    const checked = parse(stepSchema, request, 'the step');
    const command = commandOfStep(checked);
    if (command) this.#local.apply(command);
    this.#takeNews();
    return this.#moveTo(engine.endOfStep(checked.seconds));
  }

  /** What a controller is given for the latest sample. A body with no sensor is as it is now. */
  sample(): LoopSample {
    return this.#local.simulation.loop.sample();
  }

  /** Answers a sample. In lockstep the command acts now, and otherwise at the next sample. */
  command(answer: z.input<typeof answerSchema>): void {
    this.#runningEngine();
    const checked = parse(answerSchema, answer, 'the command');
    this.#local.apply(commandOfAnswer(checked.sample, checked));
    this.#takeNews();
  }

  /** Schedules all or none. One with no `time` acts now; the records of those say whether they could. */
  addEvents(events: EventInput[]): EventRecord[] {
    const engine = this.#runningEngine();
    const resolver = Resolver.trustingUnits(engine.scenario.defaults);
    const checked = parse(eventList, { events }, 'the events').events;
    this.#local.apply({ type: 'add-events', events: resolver.accept(resolver.events(checked)) });
    this.#doubtUnits({ events });
    return structuredClone(this.#takeNews());
  }

  state(): Omit<EngineState, 'nextId'> {
    const { simulation, warnings } = this.#local;
    const state = simulation.state({ limit: Infinity });
    return { ...state, nextEvent: structuredClone(state.nextEvent), warnings: [...this.#unitWarnings, ...warnings] };
  }

  #moveTo(target: Instant): Collision[] {
    const engine = this.#local.simulation;
    const { control } = engine;
    while (control.isRunning && (control.isReturnDue || compareInstants(engine.now, target) < 0)) {
      this.#local.tickToward(target);
      this.#takeNews();
    }
    return this.#unreportedCollisions.splice(0);
  }

  #doubtUnits(input: object): void {
    for (const warning of unitWarningsOf(input))
      if (this.#unitWarnings.size < KEPT.warnings) this.#unitWarnings.add(warning);
  }

  #runningEngine(): Engine {
    const { control, scenario } = this.#local.simulation;
    if (control.isFinished) throw refusal(`the run is finished, at maxTime ${scenario.maxTime} s; 0 runs without end`);
    return this.#local.simulation;
  }

  #takeNews(): EventRecord[] {
    const news = this.#local.simulation.takeNews();
    // Nobody is watching, so a pause event has nothing to hold.
    if (news?.hasPaused && this.#local.simulation.control.isRunning) this.#local.apply({ type: 'resume' });
    for (const collision of news?.collisions ?? []) this.#unreportedCollisions.push(collision);
    return news?.events ?? [];
  }
}
