import { randomUUID } from 'node:crypto';
import type { MasterApi } from '../coordinator/api.js';
import { badInput, messageOf } from '../model/errors.js';
import type { Collision, State } from '../model/reports.js';
import type { ExpectationCheck } from '../scenario/expect/check.js';
import type { ScenarioInput } from '../scenario/schema.js';
import { showMoment, showPast } from './expectation-looks.js';
import { type ProgressListener, reportingLongWaits, type WaitListener } from './long-waits.js';
import { readState } from './pages.js';

export interface FinishedRun extends State {
  /** The latest 10,000, oldest first. */
  collisions: Collision[];
}

export const MAX_COLLISIONS = 10_000;
const DELETE_TIMEOUT_MS = 5000;

/** Runs a scenario flat out to its `maxTime`, in a simulation of its own that it deletes afterwards. */
export async function runOnMaster(
  master: MasterApi,
  scenario: ScenarioInput,
  signal?: AbortSignal,
  onLongWait?: WaitListener,
  check?: ExpectationCheck,
  onProgress?: ProgressListener,
): Promise<FinishedRun> {
  requireAnEnd(scenario);
  const run = new Run(master, signal);
  try {
    const finish = () => run.toTheFinish(scenario, check);
    const warnings = await (onLongWait
      ? reportingLongWaits(master, run.simulation, onLongWait, finish, onProgress)
      : finish());
    const state = await readState(master, { simulation: run.simulation }, signal);
    const collisions = await run.readCollisions(state.collisionCount);
    const deletionWarnings = await run.delete();
    return { ...state, warnings: [...new Set([...warnings, ...state.warnings, ...deletionWarnings])], collisions };
  } catch (error) {
    await run.delete();
    signal?.throwIfAborted();
    throw error;
  }
}

export function requireAnEnd(scenario: ScenarioInput): void {
  if (scenario.maxTime === 0) {
    throw badInput('maxTime is 0, which runs without end; for a run it must be above 0');
  }
}

class Run {
  readonly simulation = `run-${randomUUID()}`;

  constructor(
    private readonly master: MasterApi,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Resolves to the warnings on the way. */
  async toTheFinish(scenario: ScenarioInput, check: ExpectationCheck | undefined): Promise<string[]> {
    const { master, simulation, signal } = this;
    const created = await master.call('CreateSimulation', { simulation, scenario, durable: false }, signal);
    const warnings = [...created.warnings];
    let { state } = await master.call('Start', { simulation, manual: true }, signal);
    while (!state.isFinished) {
      // Nobody else is there to resume after a pause event, or after a participant's silence.
      if (state.isPaused) {
        if (state.pauseReason && state.collisionDetected) warnings.push(state.pauseReason);
        await master.call('Resume', { simulation }, signal);
      }
      const time = Math.min(state.maxTime, check?.nextTime ?? Infinity);
      const move = await master.call('SetTime', { simulation, time, filter: { limit: 0 } }, signal);
      state = move.state;
      if (check && (state.isFinished || move.endedBy === 'target'))
        await showMoment(check, state.isFinished ? state.maxTime : time, { master, simulation, signal });
    }
    if (check) await showPast(check, { master, simulation, signal });
    return warnings;
  }

  async readCollisions(collisionCount: number): Promise<Collision[]> {
    const { master, simulation, signal } = this;
    // A token is the number of the collision after which the page starts.
    const pageToken = collisionCount > MAX_COLLISIONS ? String(collisionCount - MAX_COLLISIONS) : undefined;
    const page = await master.call('ListCollisions', { simulation, pageToken, pageSize: MAX_COLLISIONS }, signal);
    return page.collisions;
  }

  /** A failure comes back as a warning: it must hide neither the result nor the error that ended the run. */
  async delete(): Promise<string[]> {
    const { master, simulation } = this;
    try {
      await master.call('DeleteSimulation', { simulation }, AbortSignal.timeout(DELETE_TIMEOUT_MS));
      return [];
    } catch (error) {
      return [`simulation ${simulation} could not be deleted: ${messageOf(error)}`];
    }
  }
}
