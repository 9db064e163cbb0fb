import { LOCAL_FLIGHTS } from '../../core/dynamics/begin-and-finish-tick.js';
import { accepted } from '../../core/scenario/scenario-problems.js';
import { WorkGuard } from '../../core/engine/limits/work-guard.js';
import { checkCommand } from '../../core/engine/command-checks.js';
import { applyCommand, type Command, withPromptReturn } from '../../core/engine/commands.js';
import { Simulation } from '../../core/engine/simulation.js';
import {
  earlierOf,
  type Instant,
  instantOf,
  NEVER,
  type Target,
  THIRDS_PER_TICK,
  thirdsReaching,
  TICK_SECONDS,
} from '../../core/basics/time.js';
import { parse } from '../../core/scenario/input-checks.js';
import { Resolver } from '../../core/scenario/fill-defaults.js';
import { type ScenarioInput, scenarioSchema } from '../../core/scenario/schema.js';

/** The engine alone: checked, started and limited as a master would, with nothing around it to pace or hold it. */
export class LocalEngine {
  private readonly engine: Simulation;
  private readonly scenarioWarnings: string[];
  private readonly guard = new WorkGuard();
  private failure: Error | undefined;

  /** A simulation is taken as checked, and goes on from where it is. */
  constructor(input: ScenarioInput | Simulation) {
    const { simulation, warnings } =
      input instanceof Simulation
        ? { simulation: input, warnings: new Array<string>() }
        : accepted(parse(scenarioSchema, input, 'the scenario'), Resolver.trustingUnits());
    const { participants } = simulation.scenario;
    if (participants.length > 0) {
      warnings.push(
        `participants (${participants.join(', ')}) were left out: they can answer only on a cluster, with \`pendulum run --server\``,
      );
    }
    this.scenarioWarnings = warnings;
    this.engine = simulation;
    const { isRunning, isFinished } = simulation.control;
    if (!isRunning && !isFinished) this.apply({ type: 'start', isManual: true, timeScale: 1 });
  }

  /** A failure leaves it half changed, and there is no journal here to roll back with. */
  get simulation(): Simulation {
    if (this.failure) throw this.failure;
    return this.engine;
  }

  get warnings(): string[] {
    return [...new Set([...this.scenarioWarnings, ...this.simulation.control.warnings])];
  }

  apply(command: Command): void {
    const { simulation } = this;
    checkCommand(simulation, command);
    const apply = () => withPromptReturn(simulation, () => applyCommand(simulation, command));
    this.change(() => this.guard.command(simulation, command, apply));
  }

  tickToward(target: Target): void {
    this.change(() => this.guard.movement(this.simulation, (simulation) => simulation.tick(target, LOCAL_FLIGHTS)));
  }

  /** Plans the tick, as the next move would. Returns how far the legs hold: to a contact, an event or a command at most. */
  endOfPlannedFlight(commandAt: Instant): Instant {
    const { simulation } = this;
    const { world, events, loop, scenario, now } = simulation;
    this.change(() => this.guard.movement(simulation, () => world.ensureTickHasBegun(LOCAL_FLIGHTS)));
    // A contact that is due at this very moment takes a move too.
    const thirds = Math.max(thirdsReaching(world.pipeline.plannedSeconds), now.thirds * (1 + Number.EPSILON));
    const isInTick = world.pipeline.plannedSeconds < TICK_SECONDS && thirds < THIRDS_PER_TICK;
    const legsEndAt = isInTick ? { tick: now.tick, thirds } : { tick: now.tick + 1, thirds: 0 };
    const end = [events.next()?.at ?? NEVER, loop.nextHaltAt, commandAt, instantOf(scenario.maxTime)].reduce(
      earlierOf,
      legsEndAt,
    );
    return { tick: end.tick, thirds: end.thirds };
  }

  private change(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      this.failure = error as Error;
      throw error;
    }
  }
}
