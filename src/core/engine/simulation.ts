import type { Flights } from '../dynamics/begin-and-finish-tick.js';
import { badInput, refusal } from '../basics/errors.js';
import type { Collision, EngineState, StateFilter } from '../model/state-types.js';
import type { Scenario } from '../model/scenario.js';
import { compareInstants, earlierOf, instantOf, later, NEVER, ONE_TICK, secondsOf } from '../basics/time.js';
import type { Instant, Target } from '../basics/time.js';
import { steppedBy } from '../basics/drift-free-time-steps.js';
import { completedScenario } from '../model/complete-stored-fields.js';
import { actWatchingLength } from './reports/hoist-imitation.js';
import { News } from './reports/pending-news.js';
import { reportEncounters } from './collision-policy.js';
import type { Control } from './run-status.js';
import { EventQueue, type ScheduledEvent } from './events/event-queue.js';
import { collisionAheadAt, targetAhead } from './round-given-times.js';
import { ControlLoop } from './control-loop/control-loop.js';
import { isWorthListing, type RunWarning } from './reports/run-warnings.js';
import { SNAPSHOT_VERSION, type SimulationSnapshot, type StoredSnapshot } from './snapshot/format.js';
import { upgraded } from './snapshot/upgrade.js';
import { viewOf } from './report-world-state.js';
import { World } from './world.js';

export interface StartingState {
  id: number;
  angle?: number;
  angularVelocity?: number;
}

export type { Control, SimulationSnapshot };

const finishOf = ({ maxTime }: Scenario): Instant => (maxTime === 0 ? NEVER : instantOf(maxTime));

/** One run of a scenario: its time, and the order of what happens at an instant. It is pure, and knows no timers. */
export class Simulation {
  /** Is shown each collision at its instant, just after the impact. It may only look. */
  onImpact: ((collision: Collision) => void) | undefined;
  private news: News | undefined;
  private finishAt: Instant;

  private constructor(
    public scenario: Scenario,
    readonly control: Control,
    readonly world: World,
    readonly events: EventQueue,
    readonly loop: ControlLoop,
  ) {
    this.finishAt = finishOf(scenario);
  }

  static load(scenario: Scenario, starts: readonly StartingState[] = []): Simulation {
    const world = new World(scenario);
    const startOf = new Map(starts.map((start) => [start.id, start]));
    world.populate(
      scenario.pendulums.map((pendulum) => ({ ...pendulum, ...startOf.get(pendulum.id) })),
      scenario,
    );
    for (const obstacle of scenario.obstacles) world.addObstacle(obstacle);
    const events = new EventQueue();
    for (const event of scenario.events) {
      const { time = 0 } = event;
      events.add(event, targetAhead(instantOf(time), time, world.now));
    }
    const control: Control = {
      isRunning: false,
      isFinished: false,
      isManual: false,
      timeScale: 1,
      isSkipping: false,
      isReturnDue: false,
      returnsInTick: 0,
      collisionCount: 0,
      stopCount: 0,
      eventsExecuted: 0,
      warnings: [],
    };
    return new Simulation(scenario, control, world, events, ControlLoop.load(world, scenario));
  }

  /** Takes any version up to the present one. */
  static restore(snapshot: StoredSnapshot): Simulation {
    const { scenario, control, events, loop, ...saved } = upgraded(snapshot);
    const world = World.restore(scenario, saved.world);
    return new Simulation(
      completedScenario(scenario),
      { ...control },
      world,
      EventQueue.restore(events),
      ControlLoop.restore(world, scenario, loop),
    );
  }

  /** Plain data that survives JSON, and that later changes leave alone. */
  snapshot(): SimulationSnapshot {
    const loop = this.loop.snapshot();
    return {
      version: SNAPSHOT_VERSION,
      scenario: this.scenario,
      control: { ...this.control },
      world: this.world.snapshot(),
      events: this.events.snapshot(),
      ...(loop && { loop }),
    };
  }

  /** A finished run that is given a later end can go on. */
  takeScenario(scenario: Scenario): void {
    if (scenario.maxTime !== this.scenario.maxTime) this.control.isFinished = false;
    this.scenario = scenario;
    this.finishAt = finishOf(scenario);
  }

  get now(): Instant {
    return this.world.now;
  }

  /**
   * Moves toward `target`, by a tick at most, and only as far as the next event, stop or halt of the loop; with `untilCollision`, the
   * next collision. Returns false if it could not for want of flights.
   */
  tick(target: Target, flights: Flights, untilCollision = false): boolean {
    const { world, control, loop } = this;
    if (control.isReturnDue) {
      this.completeInstant();
      return true;
    }
    const haltAt = earlierOf(this.events.next()?.at ?? NEVER, loop.nextHaltAt);
    const limit = earlierOf(earlierOf(target, this.finishAt), haltAt);
    if (!control.isRunning || compareInstants(limit, world.now) <= 0) return true;
    if (!world.ensureTickHasBegun(flights)) return false;
    if (loop.actuators.lapsed.size > 0) this.warn(...loop.takeWatchdogWarnings());
    const { stopCount, collisionCount } = control;
    do {
      world.moveToward(limit);
      if (world.now.thirds === 0) control.returnsInTick = 0;
      const hasCollided = world.pipeline.resolver.encounters.length > 0;
      reportEncounters(this);
      if (hasCollided && this.haltsForCollision(target)) break;
      if (control.stopCount > stopCount || (untilCollision && control.collisionCount > collisionCount)) break;
    } while (world.now.thirds > 0 && compareInstants(world.now, limit) < 0);
    this.runInstant();
    return true;
  }

  /** Where a move to `target` has to go from here. It has arrived once that is not ahead. See round-given-times.ts. */
  aim(target: Target): Target {
    const { seconds } = target;
    const { world, scenario, control, now } = this;
    if (seconds === undefined || (compareInstants(now, target) < 0 && secondsOf(now) !== seconds)) return target;
    if (!control.isRunning || control.isReturnDue) return now;
    const eventAt = this.events.next()?.at;
    const ahead = eventAt && secondsOf(eventAt) === seconds ? eventAt : collisionAheadAt(world, scenario, seconds);
    return ahead ? { ...ahead, seconds } : now;
  }

  /** Does whatever is left to do at the present instant, a stop-and-reset's return first. */
  completeInstant(): void {
    const { world, control } = this;
    if (control.isReturnDue) {
      control.isReturnDue = false;
      control.quietAt = world.now;
      this.loop.puttingBack(this.loop.fittedIds, () => world.returnHome());
    }
    this.runInstant();
  }

  runEvent(event: ScheduledEvent): void {
    const { control } = this;
    const { record } = event;
    const reason = control.isSkipping ? undefined : actWatchingLength(this, record);
    const status = control.isSkipping ? 'skipped' : reason === undefined ? 'executed' : 'failed';
    this.latestNews().events.push(this.events.finish(event, status, reason));
    if (status !== 'executed') return;
    control.eventsExecuted++;
    this.loop.follow(record.event);
    if (record.kind === 'pause' && control.isRunning) {
      control.pauseReason = `event ${record.id} paused it`;
      this.latestNews().hasPaused = true;
    }
  }

  warn(...warnings: RunWarning[]): void {
    for (const warning of warnings) {
      if (!isWorthListing(this.control.warnings, warning)) continue;
      this.control.warnings = [...this.control.warnings, warning.text];
      this.latestNews().warnings.push(warning.text);
    }
  }

  takeNews(): News | undefined {
    const { news } = this;
    this.news = undefined;
    return news;
  }

  state(filter: StateFilter = {}): EngineState {
    const { control, scenario, events } = this;
    const view = viewOf(this.world, filter);
    this.loop.annotate(view);
    return Object.assign(view, {
      ...(scenario.control && { sample: this.loop.latestSample }),
      ...(control.editedAtSeconds !== undefined && { editedAt: control.editedAtSeconds }),
      maxTime: scenario.maxTime,
      onCollision: scenario.onCollision,
      restitution: scenario.restitution,
      pauseSeconds: scenario.pauseSeconds,
      sceneRevision: this.world.bodies.latestRevision,
      mode: control.isManual ? ('manual' as const) : ('real-time' as const),
      timeScale: control.timeScale,
      isRunning: control.isRunning,
      isFinished: control.isFinished,
      isPaused: control.pauseReason !== undefined,
      pauseReason: control.pauseReason,
      collisionCount: control.collisionCount,
      pendingEventCount: events.pendingCount,
      nextEvent: events.next()?.record,
      warnings: [...control.warnings, ...view.warnings],
    });
  }

  /** By default a step lasts until the next sample or, if the scenario has no `control`, for a tick. */
  endOfStep(seconds: number | undefined): Instant {
    if (seconds !== undefined) return steppedBy(this.now, seconds);
    return this.scenario.control ? this.loop.nextSampleAt : later(this.now, ONE_TICK);
  }

  requireStarted(): void {
    if (this.control.isFinished)
      throw refusal(`the run is finished, at maxTime ${this.scenario.maxTime} s; Start runs it again from 0`);
    if (!this.control.isRunning) throw refusal('the simulation is not started; call Start first');
  }

  /** The instant for a time that a user gave in `field`, which must not be in the past. */
  instantAhead(field: string, seconds: number): Instant {
    const nowSeconds = secondsOf(this.now);
    const instant = instantOf(seconds);
    const isAhead = compareInstants(instant, this.now) >= 0;
    // The present may be a contact's instant, which lies between two whole thirds.
    if (seconds === nowSeconds || (!isAhead && seconds > nowSeconds)) return this.now;
    if (isAhead) return instant;
    throw badInput(`${field} is ${seconds}, which is in the past; it must be ${nowSeconds} s or later`);
  }

  /** The same, for a time that may be that of a collision to come. */
  targetAhead(field: string, seconds: number): Target {
    return targetAhead(this.instantAhead(field, seconds), seconds, this.now);
  }

  /** Whether the collision just reported is at the time given for the move, or for events, which are then due. */
  private haltsForCollision(target: Target): boolean {
    const { events, now } = this;
    const seconds = secondsOf(now);
    if (events.next()?.at.seconds !== seconds) return target.seconds === seconds;
    events.moveThoseGivenFor(seconds, now);
    return true;
  }

  private runDueEvents(): void {
    const { world, scenario, events } = this;
    let clearSeconds: number | undefined;
    for (let next = events.next(); next && compareInstants(next.at, world.now) <= 0; next = events.next()) {
      const { seconds } = next.at;
      const collisionAt =
        seconds === undefined || seconds === clearSeconds ? undefined : collisionAheadAt(world, scenario, seconds);
      if (collisionAt) {
        events.moveThoseGivenFor(secondsOf(collisionAt), collisionAt);
      } else {
        clearSeconds = seconds ?? clearSeconds;
        this.runEvent(next);
      }
    }
  }

  /** After an instant's impacts: its events and commands, the impacts that those cause, its readings, and the finish. */
  private runInstant(): void {
    const { world, control, loop } = this;
    if (!control.isRunning || control.isReturnDue) return;
    this.settle();
    if (this.isShowingContact()) return;
    this.runDueEvents();
    if (loop.isCommandDue) this.warn(...loop.actOnDueCommands());
    this.settle();
    if (this.isShowingContact()) return;
    loop.readIfDue();
    if (compareInstants(world.now, this.finishAt) < 0) return;
    Object.assign(control, { isRunning: false, isFinished: true, pauseReason: undefined });
  }

  private isShowingContact(): boolean {
    return this.control.isReturnDue;
  }

  private settle(): void {
    if (this.world.pipeline.isSettled) return;
    this.world.pipeline.settle(this.world.atSeconds);
    reportEncounters(this);
  }

  /** To add to. */
  latestNews(): News {
    return (this.news ??= new News());
  }
}
