// A run on a master whose inputs come from an outside controller: in lockstep, or else in real time.
import { setTimeout as delay } from 'node:timers/promises';
import type { MasterApi } from '../coordinator/api-types.js';
import { journalOfRunFile } from '../coordinator/history/export-format.js';
import type { JournalEntry } from '../../core/engine/replay.js';
import { PendulumError, refusal } from '../../core/basics/errors.js';
import { LIMITS } from '../../core/basics/limits.js';
import type { LoopSettings, LoopStats } from '../../core/model/control-loop-types.js';
import type { State } from '../../core/model/state-types.js';
import type { Measured } from '../../core/scenario/expect/verdict.js';
import { readExport } from './read-master-pages.js';

const POLL_MS = 100;
const POLLS_PER_ROLL_CALL = 10;
const SLOWEST_TIME_SCALE = 0.01;

export interface ControlledRunOptions {
  simulation: string;
  settings: Partial<LoopSettings>;
  /** For the controller to attach or, in lockstep, to answer; and for a master that is away. */
  waitSeconds: number;
  signal?: AbortSignal;
}

export class ControlledRun {
  private startTimeline = 0;

  constructor(
    private readonly master: MasterApi,
    private readonly options: ControlledRunOptions,
  ) {}

  /** `onPause` is to resume it. */
  async toTheFinish(onPause: (state: State) => Promise<void>): Promise<void> {
    const { simulation, settings, signal } = this.options;
    if (!settings.lockstep) await this.awaitController();
    const timeScale = settings.lockstep ? LIMITS.timeScale : 1;
    let { state } = await this.master.call('Start', { simulation, timeScale }, signal);
    this.startTimeline = state.timeline;
    for (let movedAtMs = performance.now(); !state.isFinished || state.collisionDetected;) {
      if (!state.isRunning && !state.isFinished)
        throw refusal(`another client stopped simulation "${simulation}" at ${state.time} s`);
      if (state.isPaused) await onPause(state);
      await this.pause();
      const { time } = state;
      state = await this.state();
      if (state.retainedFrom > 0)
        throw refusal(
          `the run is too long to judge: by ${state.time} s the cluster no longer keeps its start; shorten it`,
        );
      if (state.time !== time || state.collisionDetected) movedAtMs = performance.now();
      if (settings.lockstep && this.isOverdue(movedAtMs))
        throw this.gaveUp(`time stood at ${time} s, waiting for ${state.waitingFor.join(', ') || 'the cluster'},`);
    }
  }

  async journal(): Promise<JournalEntry[]> {
    const { simulation, signal } = this.options;
    const bytes = await readExport(this.master, simulation, signal);
    signal?.throwIfAborted();
    return journalOfRunFile(bytes.toString());
  }

  async missedSamples(): Promise<Measured> {
    const stats = await this.stats();
    if ((await this.state()).timeline === this.startTimeline) return missedSamplesIn(stats);
    return { reason: 'the count began again, since the master was restarted or the run was taken back' };
  }

  /** The clock starts only then, so that a controller's start-up costs it no deadline. */
  private async awaitController(): Promise<void> {
    const { simulation, settings, signal } = this.options;
    const { master } = this;
    const startMs = performance.now();
    for (let isThere = false; !isThere;) {
      // A controller on MQTT shows only by answering, so it is sent the first sample of a run that is then taken back.
      if (settings.mqtt) await master.call('Start', { simulation, timeScale: SLOWEST_TIME_SCALE }, signal);
      for (let count = 0; count < POLLS_PER_ROLL_CALL && !isThere; count++) {
        await this.pause();
        const { controllers, responseDelay } = await this.stats();
        isThere = controllers + responseDelay.count > 0;
        if (settings.mqtt && count === 0) await master.call('Pause', { simulation }, signal);
      }
      if (settings.mqtt) await master.call('Reset', { simulation }, signal);
      // The next Start would restart the devices, which is for a person to do.
      if ((await this.state()).emergency) throw refusal(`simulation "${simulation}" is under an emergency stop`);
      if (!isThere && this.isOverdue(startMs)) throw this.gaveUp(`no controller came to simulation "${simulation}"`);
    }
  }

  private async state(): Promise<State> {
    const { simulation, signal } = this.options;
    const request = { simulation, filter: { limit: 0 } };
    return (await this.throughOutages(() => this.master.call('GetState', request, signal))).state;
  }

  private stats(): Promise<LoopStats> {
    const { simulation, signal } = this.options;
    return this.throughOutages(() => this.master.call('GetLoopStats', { simulation }, signal));
  }

  private async throughOutages<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    for (const startMs = performance.now(); ;) {
      try {
        return await call();
      } catch (error) {
        if ((error as PendulumError).code !== 'UNAVAILABLE' || this.isOverdue(startMs)) throw error;
      }
      await this.pause();
    }
  }

  private pause(): Promise<void> {
    return delay(POLL_MS, undefined, { signal: this.options.signal });
  }

  private isOverdue(sinceMs: number): boolean {
    return performance.now() - sinceMs > 1000 * this.options.waitSeconds;
  }

  private gaveUp(what: string): PendulumError {
    return refusal(`${what} for ${this.options.waitSeconds} s; start the controller, or give a longer --wait`);
  }
}

function missedSamplesIn({ samples, missedSamples, lateSamples, responseDelay, refusedCommands }: LoopStats): Measured {
  if (responseDelay.count === 0) {
    const refusals = refusedCommands > 0 ? `; ${refusedCommands} commands were refused` : '';
    return { reason: `no controller answered any of the ${samples} samples${refusals}` };
  }
  if (2 * lateSamples > samples)
    return {
      reason: `the master was late with ${lateSamples} of ${samples} samples, so most had no deadline; lower control.rate`,
    };
  return { actual: missedSamples };
}
