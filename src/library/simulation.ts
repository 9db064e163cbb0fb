import { LOCAL_FLIGHTS } from '../collision/steps.js';
import { after, amount } from '../coordinator/calls/advance-calls.js';
import { applyCommand, checkCommand, type Command } from '../engine/commands.js';
import type { Simulation as Engine } from '../engine/simulation.js';
import { refusal } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { Collision, EngineState, EventRecord } from '../model/reports.js';
import { compareInstants } from '../model/time.js';
import { listOf, objectOf, parse } from '../scenario/fields.js';
import { Resolver } from '../scenario/resolver.js';
import { type EventInput, eventSchema, type ScenarioInput } from '../scenario/schema.js';
import { startEngine } from './start.js';

const eventList = objectOf({ events: listOf(eventSchema, LIMITS.pendingEvents) });

/** A simulation in this process, whose time moves only in `advance`. */
export class Simulation {
  readonly #engine: Engine;
  readonly #warnings: string[];
  readonly #unreportedCollisions: Collision[] = [];

  constructor(scenario: ScenarioInput) {
    ({ engine: this.#engine, warnings: this.#warnings } = startEngine(scenario));
    this.#takeNews();
  }

  /** Ends at `maxTime` at the latest. Returns the collisions since the advance before. */
  advance(seconds: number): Collision[] {
    const engine = this.#runningEngine();
    const { control } = engine;
    const target = after(engine, parse(amount, seconds, 'seconds'));
    while (control.isRunning && (control.isReturnDue || compareInstants(engine.now, target) < 0)) {
      engine.tick(target, LOCAL_FLIGHTS);
      this.#takeNews();
    }
    return this.#unreportedCollisions.splice(0);
  }

  /** Schedules all or none. One with no `time` acts now; the records of those say whether they could. */
  addEvents(events: EventInput[]): EventRecord[] {
    const engine = this.#runningEngine();
    const resolver = new Resolver(engine.scenario.defaults);
    const checked = parse(eventList, { events }, 'the events').events;
    const command: Command = { type: 'add-events', events: resolver.accept(resolver.events(checked)) };
    checkCommand(engine, command);
    applyCommand(engine, command);
    return structuredClone(this.#takeNews());
  }

  state(): Omit<EngineState, 'nextId'> {
    const state = this.#engine.state({ limit: Infinity });
    const warnings = [...new Set([...this.#warnings, ...state.warnings])];
    return { ...state, nextEvent: structuredClone(state.nextEvent), warnings };
  }

  #runningEngine(): Engine {
    const { control, scenario } = this.#engine;
    if (control.isFinished) throw refusal(`the run is finished, at maxTime ${scenario.maxTime} s; 0 runs without end`);
    return this.#engine;
  }

  #takeNews(): EventRecord[] {
    const news = this.#engine.takeNews();
    // Nobody is watching, so a pause event has nothing to hold.
    if (news?.hasPaused) applyCommand(this.#engine, { type: 'resume' });
    for (const collision of news?.collisions ?? []) this.#unreportedCollisions.push(collision);
    return news?.events ?? [];
  }
}
