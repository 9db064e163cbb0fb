// Which simulations there are, and which worker has each.
//
// The store is the only way from one worker to another: the old one commits and lets go, and the new one takes the
// simulation up as a new master would. So a move and the recovery from a worker's death are the same steps, and no two
// workers ever have one simulation. Calls wait meanwhile, and go on in their order of arrival.
import { messageOf, PendulumError, type Failure } from '../../../core/basics/errors.js';
import type { State } from '../../../core/model/state-types.js';
import { DEFAULT_SIMULATION } from '../../../core/model/scenario.js';
import type { LoopMemory } from '../control-loop/state-across-workers.js';
import type { Clock, Logger } from '../io-interfaces.js';
import type { Briefing, WorkerReport } from '../worker-messages.js';
import { absenceMsAfter, burdenOf, nextMove } from './worker-balance.js';
import { Entry } from './simulation-entry.js';
import type { Duty, WorkerHandle } from './worker-handle.js';
import type { WorkerPool } from './worker-pool.js';

const MOST_CRASHES = 3;
const CRASH_MEMORY_MS = 60_000;

export interface RegistryOptions {
  clock: Clock;
  logger: Logger;
  workers: WorkerPool;
  briefingOf(simulation: string): Briefing;
  /** It is no longer in the store. */
  onGone(simulation: string): void;
  /** A simulation has become unusable, or is no longer so. */
  onUsabilityChange(): void;
}

export class Registry {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly options: RegistryOptions) {}

  get size(): number {
    return this.entries.size;
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  find(name: string): Entry | undefined {
    return this.entries.get(name);
  }

  get(name: string): Entry {
    const entry = this.entries.get(name);
    if (entry) return entry;
    const message = `simulation is "${name}"; it must be empty, for the default, or a name that ListSimulations gives`;
    throw new PendulumError('NOT_FOUND', message);
  }

  /** Resolves to it once it is settled or unusable. */
  async steady(name: string): Promise<Entry> {
    for (let entry = this.get(name); ; entry = this.get(name)) {
      if (entry.isSteady) return entry;
      await entry.nextChange();
    }
  }

  workerFor(duty: Duty): WorkerHandle {
    const { workers } = this.options;
    return duty === 'light' ? workers.light() : workers.heavy((worker) => burdenOf(this.entriesOf(worker)));
  }

  /** For a simulation that the store holds as the master starts. */
  takeUp(name: string, { isLarge, damage }: { isLarge: boolean; damage?: string }): void {
    const entry = this.add(name);
    if (damage === undefined) this.adopt(entry, isLarge ? 'heavy' : 'light', true);
    else this.giveUp(entry, damagedSimulation(name, damage));
  }

  /** Sets the name aside. `endReservation` must follow. */
  reserve(name: string, worker: WorkerHandle): Entry {
    const entry = this.find(name) ?? this.add(name);
    entry.setStage('creating', worker);
    return entry;
  }

  endReservation(entry: Entry): void {
    if (entry.stage !== 'creating') return;
    if (!entry.failure) {
      this.remove(entry);
      return;
    }
    entry.setStage('unusable', undefined);
    entry.resumeWaiters();
  }

  move(entry: Entry, to: Duty): void {
    entry.nextDuty = to;
    entry.setStage('leaving', entry.worker);
    entry.worker?.commands.handOver(entry.name);
  }

  /** Call when one of its calls has come back. */
  placeIfDrained(entry: Entry): void {
    if (entry.stage === 'draining' && entry.sentCount === 0) this.adopt(entry, entry.nextDuty, false);
  }

  /** Takes it from its worker, and has `erase` remove it from the store. If that fails, it is taken up again. */
  async delete(entry: Entry, erase: () => Promise<void>): Promise<void> {
    entry.setStage('deleting', entry.worker);
    entry.worker?.commands.discard(entry.name);
    while (entry.worker) await entry.nextChange();
    try {
      await erase();
    } catch (error) {
      this.options.logger.warn(`could not be deleted: ${messageOf(error)}`, { simulation: entry.name });
      this.adopt(entry, 'heavy', true);
      throw error;
    }
    this.remove(entry);
  }

  onSettled(worker: WorkerHandle, state: State): void {
    const entry = this.find(state.simulation);
    if (entry?.worker !== worker || entry.stage === 'deleting') return;
    const { failure } = entry;
    entry.failure = undefined;
    entry.nextDuty = 'heavy';
    entry.summary = { state, atMs: this.options.clock.monotonicMs() };
    entry.setStage('settled', worker);
    if (worker.duty === 'heavy') entry.keptAwayUntilMs = entry.summary.atMs + absenceMsAfter(++entry.evictionCount);
    entry.resumeWaiters();
    worker.commands.wake(entry.name);
    if (failure) this.options.onUsabilityChange();
  }

  onLeft(worker: WorkerHandle, name: string, loop: LoopMemory | undefined): void {
    const entry = this.releasedBy(worker, name);
    if (!entry) return;
    entry.loop = loop;
    entry.setStage('draining', undefined);
    this.placeIfDrained(entry);
  }

  /** With `isItsOwnDoing`, no caller's request is to blame, so it may well happen again. */
  onCrashed(worker: WorkerHandle, name: string, reason: string, isItsOwnDoing = true): void {
    const entry = this.releasedBy(worker, name);
    if (!entry) return;
    const nowMs = this.options.clock.monotonicMs();
    entry.crashTimesMs = entry.crashTimesMs.filter((atMs) => nowMs - atMs < CRASH_MEMORY_MS);
    if (isItsOwnDoing) entry.crashTimesMs.push(nowMs);
    if (entry.crashTimesMs.length < MOST_CRASHES) {
      this.options.logger.warn(`is being recovered from the store, since ${reason}`, { simulation: name });
      // The second time, away from the others, so that they are not given up on too.
      this.adopt(entry, entry.crashTimesMs.length > 1 ? 'heavy' : worker.duty, true);
      return;
    }
    const message = `simulation "${name}" has failed ${MOST_CRASHES} times in a minute (${reason}); ${wayOutFor(name)}, or restart the master to try again`;
    this.giveUp(entry, new PendulumError('INTERNAL', message));
  }

  onUnusable(worker: WorkerHandle, name: string, reason?: Failure): void {
    const entry = this.releasedBy(worker, name);
    if (!entry) return;
    if (!reason) this.remove(entry);
    else if (reason.code === 'DATA_LOSS' || reason.code === 'INTERNAL')
      this.giveUp(entry, damagedSimulation(name, reason.message));
    else
      this.giveUp(entry, new PendulumError(reason.code, `simulation "${name}" cannot be taken up: ${reason.message}`));
  }

  onReport(worker: WorkerHandle, { usages, states }: WorkerReport): void {
    const atMs = this.options.clock.monotonicMs();
    for (const usage of usages) {
      const entry = this.find(usage.simulation);
      if (!entry) continue;
      for (const name of Object.keys(entry.totals) as (keyof Entry['totals'])[]) entry.totals[name] += usage[name];
      if (entry.worker === worker) entry.usage = usage;
    }
    for (const state of states) {
      const entry = this.find(state.simulation);
      if (entry?.worker === worker) entry.summary = { state, atMs };
    }
    const move = nextMove(worker.duty, this.entriesOf(worker), {
      hasVacancy: this.options.workers.hasVacancy,
      nowMs: atMs,
    });
    if (move) this.move(move.entry, move.to);
  }

  private entriesOf({ simulations }: WorkerHandle): Entry[] {
    return [...simulations].map((name) => this.get(name));
  }

  /** Its entry, if it is to be placed anew. For one that is being deleted, this is all that was awaited. */
  private releasedBy(worker: WorkerHandle, name: string): Entry | undefined {
    const entry = this.find(name);
    if (entry?.worker !== worker) return undefined;
    if (entry.stage !== 'deleting') return entry;
    entry.setStage('deleting', undefined);
    entry.resumeWaiters();
    return undefined;
  }

  private add(name: string): Entry {
    const entry = new Entry(name);
    this.entries.set(name, entry);
    return entry;
  }

  private adopt(entry: Entry, duty: Duty, isRecovery: boolean): void {
    const worker = this.workerFor(duty);
    entry.setStage('adopting', worker);
    worker.commands.adopt(entry.name, this.options.briefingOf(entry.name), isRecovery, entry.loop);
    entry.loop = undefined;
  }

  private giveUp(entry: Entry, failure: PendulumError): void {
    this.options.logger.error(failure.message, { simulation: entry.name });
    entry.failure = failure;
    entry.setStage('unusable', undefined);
    entry.resumeWaiters();
    this.options.onUsabilityChange();
  }

  private remove(entry: Entry): void {
    entry.setStage('deleting', undefined);
    this.entries.delete(entry.name);
    this.options.onGone(entry.name);
    entry.resumeWaiters();
    if (entry.failure) this.options.onUsabilityChange();
  }
}

const wayOutFor = (name: string): string => (name === DEFAULT_SIMULATION ? 'clear it or load a scenario' : 'delete it');

function damagedSimulation(name: string, damage: string): PendulumError {
  return new PendulumError(
    'DATA_LOSS',
    `simulation "${name}" is damaged (${damage}), and has been left as it is; ${wayOutFor(name)}, or stop the master and run \`pendulum salvage\` or \`pendulum restore-backup FILE\``,
  );
}
