import { readList } from '../../cluster/common/read-all-pages.js';
import type { MasterApi, RequestOf, ResponseOf, UnaryMethod } from '../../cluster/coordinator/api-types.js';
import { hasCode, type ErrorCode } from '../../core/basics/errors.js';
import type { EventRecord, Hold, State } from '../../core/model/state-types.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { RestartWatch } from './detect-unreleased-restart.js';
import { HANG_MS, keepTrying } from './retry-calls.js';
import type { DrillCommand, Moment } from './seeded-plan.js';

/** Shorter than many freezes, so that a thawed master finds a call and its retries waiting together. */
const ATTEMPT_TIMEOUT_MS = 1000;
const OUTAGE_CODES: ErrorCode[] = ['UNAVAILABLE', 'CANCELLED', 'DEADLINE_EXCEEDED'];
const filter = { limit: 0 };

/** A careful client: each change carries a request id, and is sent again until it is answered. */
export class DrillClient {
  readonly restarts = new RestartWatch();
  retryCount = 0;
  /** Told whenever one of the moments has come. */
  onCue: (moment: Moment) => void = () => undefined;
  private requestCount = 0;

  constructor(
    private readonly master: MasterApi,
    private readonly timeScale: number,
    private readonly signal: AbortSignal,
    private readonly hangMs = HANG_MS,
  ) {}

  async load(scenario: ScenarioInput): Promise<void> {
    await this.change('LoadScenario', { scenario });
  }

  async create(simulation: string, durable: boolean): Promise<void> {
    await this.call('CreateSimulation', { simulation, durable, scenario: { pendulums: [{}] }, requestId: simulation });
  }

  /** One that is not durable may have gone with its master. */
  async delete(simulation: string): Promise<void> {
    await this.call('DeleteSimulation', { simulation }).catch((error: unknown) => {
      if (!hasCode(error, 'NOT_FOUND')) throw error;
    });
  }

  /** Resolves to the state in the last reply. */
  async send(command: DrillCommand): Promise<State> {
    this.onCue('between-calls');
    switch (command.type) {
      case 'step':
        return (await this.change('StepOnce', { seconds: command.seconds, torques: command.torques, filter })).state;
      case 'advance':
        return (await this.change('AdvanceTime', { seconds: command.seconds, filter })).state;
      case 'add-event':
        return (await this.change('AddEvents', { events: [command.event] })).state;
      case 'pace':
        return this.pace(command.toSeconds, command.isStart);
    }
  }

  async state(): Promise<State> {
    return (await this.call('GetState', { filter })).state;
  }

  async holdOf(simulation: string): Promise<Hold | undefined> {
    return (await this.call('ListSimulations', {})).holds.find((hold) => hold.simulation === simulation);
  }

  events(): Promise<EventRecord[]> {
    return readList('events', (pageToken) => this.call('ListEvents', { pageToken }));
  }

  private async pace(toSeconds: number, isStart: boolean): Promise<State> {
    await this.change('AddEvents', { events: [{ time: toSeconds, pause: {} }] });
    const noteAnswer = this.restarts.noteStart(DEFAULT_SIMULATION);
    await (isStart ? this.change('Start', { timeScale: this.timeScale }) : this.change('Resume', {}));
    noteAnswer();
    const hasArrived = async () => {
      const { isPaused, pauseRemainingSeconds } = await this.state();
      if (pauseRemainingSeconds > 0) this.onCue('mid-pause');
      return isPaused || undefined;
    };
    await keepTrying(`the clock to reach ${toSeconds} s`, hasArrived, this.signal, this.hangMs);
    // A read is no acknowledgement, so a recovery may yet go back from what it showed. These two fix the time.
    await this.change('Pause', {});
    return (await this.change('SetTime', { time: toSeconds, filter })).state;
  }

  private async change<Method extends UnaryMethod>(method: Method, request: RequestOf<Method>) {
    const reply = this.call(method, { ...request, requestId: `drill-${++this.requestCount}` });
    const cue = setTimeout(() => this.onCue('mid-call'), 1);
    try {
      return await reply;
    } finally {
      clearTimeout(cue);
    }
  }

  private call<Method extends UnaryMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>> {
    const attempt = async () => {
      try {
        return await this.master.call(method, request, AbortSignal.timeout(ATTEMPT_TIMEOUT_MS));
      } catch (error) {
        if (!hasCode(error, ...OUTAGE_CODES)) throw error;
        this.retryCount++;
        return undefined;
      }
    };
    return keepTrying(`an answer to ${method}`, attempt, this.signal, this.hangMs);
  }
}
