// One simulation's sampled loop, as the wall clock sees it: which samples go out and when, and how well that went.
// None of this is simulated state, so none of it shows in a hash or a replay.
import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { noLoopCounts, type LoopCounts, type LoopStats } from '../../../core/model/control-loop-types.js';
import type { History } from '../history/history.js';
import type { Services } from '../simulation/shared-services.js';
import { Listener, type Outgoing } from './sample-queue.js';
import { noMemory, type LoopMemory } from './state-across-workers.js';
import { LoopTally, type Timing } from './missed-sample-tally.js';

const RESEND_MS = 1_000;
/** After a move or a recovery, controllers have this long to be back before their absence counts against them. */
const RETURN_MS = 1_000;
/** A warning needs this many bad samples, and this share of all. */
const LEAST_BAD_SAMPLES = 10;
const LEAST_BAD_SHARE = 0.01;

const STEP_WARNING =
  'Step was called while the simulation ran in real time, so both moved its clock; start it with manual, or use the Control stream';

export class LoopDriver {
  private readonly listeners = new Set<Listener>();
  private memory: LoopMemory;
  private tally: LoopTally;
  private unreported = noLoopCounts();
  private readonly loggedWarnings = new Set<string>();
  private seen: { lineage: number; timeline: number };
  private awaited: { timing: Timing; resendAtMs: number } | undefined;
  private isPacing = false;
  private isOnMqtt = false;
  private readonly excusedUntilMs: number;

  constructor(
    private readonly history: History,
    private readonly services: Services,
    memory: LoopMemory | undefined,
  ) {
    const { control } = history.simulation;
    this.memory = memory ?? { ...noMemory(), takenSample: this.lastPassedSample };
    this.tally = this.newTally();
    this.seen = { lineage: history.head.lineage, timeline: history.timeline };
    this.excusedUntilMs = control.isRunning ? services.clock.monotonicMs() + RETURN_MS : -Infinity;
  }

  get isHeard(): boolean {
    return this.listeners.size > 0;
  }

  /** In lockstep, the sample that time must not leave. */
  get awaitedSample(): number | undefined {
    const { control, loop } = this.history.simulation;
    return control.isRunning && !control.isReturnDue && !this.services.isAlone ? loop.awaitedSample : undefined;
  }

  /** It listens until the signal aborts. `heardSample` is the last that it was sent by another worker. */
  listen(kind: Listener['kind'], signal: AbortSignal, heardSample?: number): Listener {
    const listener = new Listener(kind);
    const failure = kind === 'stream' ? this.sizeFailure() : undefined;
    if (failure) throw failure;
    this.followHistory();
    this.listeners.add(listener);
    this.memory.hasHadController = true;
    signal.addEventListener('abort', () => this.listeners.delete(listener), { once: true });
    const timing = this.awaited?.timing;
    if (timing && timing.sample === this.awaitedSample && timing.sample !== heardSample) this.send(timing, [listener]);
    return listener;
  }

  noteSent({ timing }: Outgoing): void {
    this.tally.noteSent(timing, this.services.clock.monotonicMs());
  }

  noteAnswer(sample: number, arrivedAtMs: number): void {
    this.tally.noteAnswer(sample, arrivedAtMs, this.services.clock.monotonicMs());
  }

  noteRefusal(): void {
    this.memory.totals.refusedCommands++;
  }

  noteStepInRealTime(): void {
    this.followHistory();
    this.memory.wasSteppedInRealTime = true;
  }

  /** In lockstep: sends the awaited sample if that is due, and returns how long it is until the next time. */
  ask(sample: number, nowMs: number): number {
    this.followHistory();
    if (this.awaited?.timing.sample !== sample) {
      this.awaited = { timing: { sample, dueAtMs: nowMs }, resendAtMs: nowMs };
      // It has been sent and counted by another worker.
      if (sample === this.memory.takenSample) this.awaited.resendAtMs += RESEND_MS;
      else this.tally.begin(this.awaited.timing, nowMs);
      this.memory.takenSample = sample;
    }
    if (nowMs >= this.awaited.resendAtMs) {
      this.awaited.resendAtMs = nowMs + RESEND_MS;
      this.send(this.awaited.timing, [...this.listeners]);
    }
    return this.awaited.resendAtMs - nowMs;
  }

  /** In real time: sends the sample that time is at, if any. `dueAtMs` is when time should have been here. */
  pace(dueAtMs: number, nowMs: number): void {
    this.followHistory();
    const { memory, tally } = this;
    const { loop, control, scenario } = this.history.simulation;
    const { latestSample: sample, settings } = loop;
    const isCounted = (scenario.control !== undefined && !this.services.isAlone) || memory.hasHadController;
    if (!this.isPacing || !isCounted) memory.takenSample = Math.max(memory.takenSample, this.lastPassedSample);
    this.isPacing = true;
    if (!isCounted || settings.lockstep || control.isReturnDue || sample <= memory.takenSample) return;
    const isSent = this.isHeard && loop.isAtSample;
    const unheardCount = sample - memory.takenSample - Number(isSent);
    memory.takenSample = sample;
    const isOurFault = nowMs < this.excusedUntilMs || this.isOnMqtt || this.isHeard;
    if (unheardCount > 0) tally.addUnheard(unheardCount, isOurFault ? 'lateSamples' : 'missedSamples');
    if (!isSent) return;
    const listeners = [...this.listeners];
    const isUnread = listeners.every((listener) => listener.hasStoppedReading(nowMs));
    const timing = { sample, dueAtMs, periodMs: 1000 / settings.rate / control.timeScale, isUnread };
    tally.begin(timing, nowMs);
    this.send(timing, listeners);
  }

  /** Time is not being paced: it stands still, or a call moves it. */
  halt(): void {
    if (this.isPacing) this.tally.interrupt();
    this.isPacing = false;
  }

  /** Call after each slice. Tells the main thread whether the broker is to have this simulation's samples. */
  announce(): void {
    const isOnMqtt = this.history.simulation.loop.settings.mqtt && this.bodyCount <= LIMITS.mqttSampledBodies;
    if (isOnMqtt !== this.isOnMqtt) this.services.events.onLoopOverMqtt(this.history.name, isOnMqtt);
    this.isOnMqtt = isOnMqtt;
  }

  /** Logs each kind of warning once a run. */
  beat(): void {
    this.tally.judge(this.services.clock.monotonicMs());
    for (const warning of this.warnings()) {
      const kind = warning.replace(/\d+/g, '');
      if (!this.loggedWarnings.has(kind)) this.services.logger.warn(warning, { simulation: this.history.name });
      this.loggedWarnings.add(kind);
    }
  }

  warnings(): string[] {
    this.followHistory();
    const { bodyCount, memory } = this;
    const { samples, missedSamples, lateSamples } = memory.totals;
    const { mqtt } = this.history.simulation.loop.settings;
    const isMany = (count: number): boolean => count >= Math.max(LEAST_BAD_SAMPLES, LEAST_BAD_SHARE * samples);
    const leftOut = (what: string, most: number): string | false =>
      mqtt &&
      bodyCount > most &&
      `MQTT carries no ${what}, since there are ${bodyCount} pendulums and carts; at most ${most} are allowed for that`;
    return [
      isMany(missedSamples) &&
        `${missedSamples} of ${samples} samples got no command in time; see GetLoopStats, and lower control.rate or set control.lockstep`,
      isMany(lateSamples) &&
        `the master was late with ${lateSamples} of ${samples} samples; see GetLoopStats, and lower control.rate or set control.lockstep`,
      memory.wasSteppedInRealTime && STEP_WARNING,
      leftOut('samples', LIMITS.mqttSampledBodies) || leftOut('bare numbers', LIMITS.mqttBareBodies),
    ].filter((warning) => warning !== false);
  }

  stats(): LoopStats {
    this.followHistory();
    this.tally.judge(this.services.clock.monotonicMs(), !this.isPacing);
    const { rate, lockstep } = this.history.simulation.loop.settings;
    const controllers = [...this.listeners].filter(({ kind }) => kind === 'stream').length;
    return { ...this.tally.stats(), rate, lockstep, controllers };
  }

  /** Those since the last call. */
  takeCounts(): LoopCounts {
    const { unreported } = this;
    this.unreported = noLoopCounts();
    return unreported;
  }

  /** For the worker that takes the simulation over. */
  handOver(): LoopMemory {
    this.followHistory();
    this.tally.judge(this.services.clock.monotonicMs(), true);
    return this.memory;
  }

  /** The latest that time has moved on from. */
  private get lastPassedSample(): number {
    const { loop } = this.history.simulation;
    return loop.latestSample - Number(loop.isAtSample);
  }

  private get bodyCount(): number {
    const { bodies } = this.history.simulation.world;
    return bodies.pendulumCount + bodies.rails.size;
  }

  private sizeFailure(): PendulumError | undefined {
    if (this.bodyCount <= LIMITS.sampledBodies) return undefined;
    const message = `a sample would have ${this.bodyCount} pendulums and carts; at most ${LIMITS.sampledBodies} are allowed`;
    return new PendulumError('RESOURCE_EXHAUSTED', message);
  }

  private send(timing: Timing, listeners: Listener[]): void {
    if (listeners.length === 0) return;
    const failure = this.sizeFailure();
    const sample = failure ? undefined : this.history.simulation.loop.sample();
    for (const listener of listeners) {
      listener.failure = failure;
      if (sample) listener.offer({ sample, timing });
      else listener.changes.raise();
    }
  }

  private newTally(): LoopTally {
    return new LoopTally(this.memory.totals, (what, count) => (this.unreported[what] += count));
  }

  /** When time has gone back, its samples are taken again. If the past has changed too, it is a new run. */
  private followHistory(): void {
    const { timeline, head } = this.history;
    if (timeline === this.seen.timeline && head.lineage === this.seen.lineage) return;
    if (head.lineage !== this.seen.lineage) {
      this.memory = { ...noMemory(), hasHadController: this.isHeard };
      this.loggedWarnings.clear();
    }
    this.seen = { lineage: head.lineage, timeline };
    this.memory.takenSample = this.lastPassedSample;
    this.tally = this.newTally();
    this.awaited = undefined;
    for (const listener of this.listeners) listener.clear();
  }
}
