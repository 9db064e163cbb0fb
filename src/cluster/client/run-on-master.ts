import { randomUUID } from 'node:crypto';
import type { MasterApi } from '../coordinator/api-types.js';
import type { JournalEntry } from '../../core/engine/replay.js';
import { messageOf, refusal } from '../../core/basics/errors.js';
import { readList } from '../common/read-all-pages.js';
import { describeHold, holdIn, type Collision, type State, type StopRecord } from '../../core/model/state-types.js';
import type { ExpectationCheck } from '../../core/scenario/expect/check.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { MAX_COLLISIONS, requireAnEnd } from '../../lab/runs/run-wide-settings.js';
import { claimSimulation } from './claim-simulation.js';
import { ControlledRun } from './run-with-outside-controller.js';
import { type ProgressListener, reportingLongWaits, type WaitListener } from './report-long-waits.js';
import { readState } from './read-master-pages.js';

export interface FinishedRun extends State {
  /** The latest 10,000, oldest first. */
  collisions: Collision[];
}

const DEFAULT_WAIT_SECONDS = 30;
const DELETE_TIMEOUT_MS = 5000;

export interface MasterRunOptions {
  /** Without it, the run has a simulation of its own. One that the run has created is deleted afterwards. */
  simulation?: string;
  /** That simulation's scenario and run may be discarded. */
  replace?: boolean;
  /** How long a scenario with `control` waits for its controller. */
  waitSeconds?: number;
  /** It is given what only a cluster knows: the acks, and the deadlines that were missed. */
  check?: ExpectationCheck;
  signal?: AbortSignal;
  onLoaded?: () => void;
  onLongWait?: WaitListener;
  onProgress?: ProgressListener;
  /** Gets the commands of a scenario with `control`. */
  onJournal?: (journal: JournalEntry[]) => void;
}

/** Runs a scenario to its `maxTime`: flat out or, with `control`, as its controller and the clock allow. */
export async function runOnMaster(
  master: MasterApi,
  scenario: ScenarioInput,
  options: MasterRunOptions = {},
): Promise<FinishedRun> {
  const { signal, onLongWait, onProgress } = options;
  requireAnEnd(scenario);
  const run = new Run(master, options);
  try {
    await run.load(scenario);
    options.onLoaded?.();
    const finish = () => run.toTheFinish(scenario);
    await (onLongWait ? reportingLongWaits(master, run.simulation, onLongWait, finish, onProgress) : finish());
    const state = await readState(master, { simulation: run.simulation }, signal);
    const collisions = await run.readCollisions(state.collisionCount);
    const lastWarnings = await run.leave(true);
    return { ...state, warnings: [...new Set([...run.warnings, ...state.warnings, ...lastWarnings])], collisions };
  } catch (error) {
    await run.leave(false);
    signal?.throwIfAborted();
    throw error;
  }
}

class Run {
  readonly simulation: string;
  readonly warnings: string[] = [];
  private readonly signal: AbortSignal | undefined;
  /** A simulation's list of stops outlasts a load. */
  private earlierStopIds = new Set<string>();
  private claim: 'none' | 'created' | 'borrowed' = 'none';

  constructor(
    private readonly master: MasterApi,
    private readonly options: MasterRunOptions,
  ) {
    this.simulation = options.simulation ?? `run-${randomUUID()}`;
    this.signal = options.signal;
  }

  /** No signal cuts a load short, so that it is known whose the simulation is. */
  async load(scenario: ScenarioInput): Promise<void> {
    const { master, simulation, options } = this;
    const isNamed = options.simulation !== undefined;
    const exists = isNamed && (await claimSimulation(master, { ...options, simulation }));
    const { warnings, state } = await (exists
      ? master.call('LoadScenario', { simulation, scenario })
      : master.call('CreateSimulation', { simulation, scenario, durable: isNamed }));
    this.claim = exists ? 'borrowed' : 'created';
    const hold = holdIn(state);
    if (hold?.emergency === 'held') throw refusal(`simulation "${simulation}" cannot run: ${describeHold(hold)}`);
    this.warnings.push(...warnings);
    if (exists) this.earlierStopIds = new Set((await this.readStops()).map(({ stopId }) => stopId));
  }

  async toTheFinish({ control }: ScenarioInput): Promise<void> {
    const { master, simulation, signal } = this;
    const { check, onJournal, waitSeconds = DEFAULT_WAIT_SECONDS } = this.options;
    if (control) {
      const run = new ControlledRun(master, { simulation, settings: control, waitSeconds, signal });
      await run.toTheFinish((state) => this.resume(state));
      if (check) check.missedSamples = await run.missedSamples();
      onJournal?.(await run.journal());
    } else await this.flatOut();
    if (!check) return;
    check.stops = (await this.readStops()).filter(({ stopId }) => !this.earlierStopIds.has(stopId));
  }

  private readStops(): Promise<StopRecord[]> {
    const { master, simulation, signal } = this;
    return readList('stops', (pageToken) => master.call('ListStops', { simulation, pageToken }, signal));
  }

  private async flatOut(): Promise<void> {
    const { master, simulation, signal } = this;
    let { state } = await master.call('Start', { simulation, manual: true }, signal);
    while (!state.isFinished) {
      if (state.isPaused) await this.resume(state);
      ({ state } = await master.call('SetTime', { simulation, time: state.maxTime, filter: { limit: 0 } }, signal));
    }
  }

  /** Nobody else is there to resume after a pause event, or after a participant's silence. After an emergency stop, a person must. */
  private async resume({ pauseReason, collisionDetected, emergency }: State): Promise<void> {
    if (emergency) return;
    if (pauseReason && collisionDetected) this.warnings.push(pauseReason);
    await this.master.call('Resume', { simulation: this.simulation }, this.signal);
  }

  async readCollisions(collisionCount: number): Promise<Collision[]> {
    const { master, simulation, signal } = this;
    // A token is the number of the collision after which the page starts.
    const pageToken = collisionCount > MAX_COLLISIONS ? String(collisionCount - MAX_COLLISIONS) : undefined;
    const page = await master.call('ListCollisions', { simulation, pageToken, pageSize: MAX_COLLISIONS }, signal);
    return page.collisions;
  }

  /** A failure comes back as a warning: it must hide neither the result nor the error that ended the run. */
  async leave(isFinished: boolean): Promise<string[]> {
    const { master, simulation, claim } = this;
    if (claim === 'none' || (claim === 'borrowed' && isFinished)) return [];
    try {
      await master.call(
        claim === 'created' ? 'DeleteSimulation' : 'Stop',
        { simulation },
        AbortSignal.timeout(DELETE_TIMEOUT_MS),
      );
      return [];
    } catch (error) {
      return [`simulation ${simulation} could not be deleted: ${messageOf(error)}`];
    }
  }
}
