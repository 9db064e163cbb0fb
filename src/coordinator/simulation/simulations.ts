import { Simulation } from '../../engine/simulation.js';
import { itemsInSimulation } from '../../engine/size.js';
import { badInput, messageOf, PendulumError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { DEFAULT_SIMULATION, emptyScenario, type Scenario } from '../../model/scenario.js';
import { secondsOf } from '../../model/time.js';
import { History } from '../history/history.js';
import { Receipts } from '../history/receipts.js';
import { Runner } from './runner.js';
import type { Services } from './services.js';
import { collisionsEndingAt, type Moment } from '../history/past.js';

export function momentOfLoading(scenario: Scenario): Moment {
  return { simulation: Simulation.load(scenario), collisions: collisionsEndingAt(0) };
}

function damagedSimulation(name: string, damage: string): PendulumError {
  const wayOut = name === DEFAULT_SIMULATION ? 'clear it or load a scenario' : 'delete it';
  return new PendulumError(
    'DATA_LOSS',
    `simulation "${name}" is damaged (${damage}), and has been left as it is; ${wayOut}, or stop the master and run \`pendulum salvage\` or \`pendulum restore-backup FILE\``,
  );
}

/** A master's simulations, by name. */
export class Simulations {
  private readonly runners = new Map<string, Runner>();
  private readonly receiptsWithoutDefault = new Receipts();

  constructor(private readonly services: Services) {}

  /** Takes up the stored simulations. None is written to until all have been read, and a damaged one never. */
  recover(): void {
    const { store, logger, damaged } = this.services;
    const recovered = store.simulationNames().flatMap((name) => {
      let damage = store.damageOf(name);
      try {
        if (damage === undefined) return History.recover(name, store);
      } catch (error) {
        damage = messageOf(error);
      }
      const error = damagedSimulation(name, damage);
      damaged.set(name, error);
      logger.error(error.message, { simulation: name });
      return [];
    });
    this.services.metrics.recoveredSimulations = recovered.length;
    for (const { history, doubt } of recovered) {
      const { name, simulation } = history;
      const message = `recovered at ${secondsOf(simulation.now)} s`;
      if (doubt) logger.warn(`${message}, but ${doubt}`, { simulation: name });
      else logger.info(message, { simulation: name });
      const runner = new Runner(history, this.services);
      this.runners.set(name, runner);
      // The call that was skipping events died with the last master.
      if (simulation.control.isSkipping) runner.executor.apply({ type: 'skip-events', isSkipping: false });
      runner.executor.commitOrPause();
    }
    if (!this.runners.has(DEFAULT_SIMULATION) && !damaged.has(DEFAULT_SIMULATION)) this.createDefault();
  }

  /** For the calls that replace all of a simulation. The default one cannot be deleted, so this is its way out. */
  renewIfDamaged(name: string): void {
    const { store, damaged } = this.services;
    if (name !== DEFAULT_SIMULATION || this.runners.has(name)) return;
    store.delete(name, { keepsTokens: true });
    const damage = damaged.get(name);
    damaged.delete(name);
    try {
      this.createDefault();
    } catch (error) {
      if (damage) damaged.set(name, damage);
      throw error;
    }
  }

  /** Without any that has failed. */
  all(): Runner[] {
    return [...this.runners.values()].filter(({ ended }) => !ended);
  }

  find(name: string): Runner | undefined {
    return this.runners.get(name);
  }

  get(name: string): Runner {
    const runner = this.runners.get(name);
    if (runner?.ended) throw runner.ended;
    if (runner) return runner;
    throw (
      this.services.damaged.get(name) ??
      new PendulumError(
        'NOT_FOUND',
        `simulation is "${name}"; it must be empty, for the default, or a name that ListSimulations gives`,
      )
    );
  }

  /** Throws unless the master can hold so many more bodies, events and vertices, once it lets `replaced` go. */
  requireRoom(itemCount: number, replaced?: Simulation): void {
    const addedCount = itemCount - (replaced ? itemsInSimulation(replaced) : 0);
    if (addedCount <= 0) return;
    let heldCount = this.services.streams.itemCount;
    for (const { history } of this.runners.values()) heldCount += itemsInSimulation(history.simulation);
    if (heldCount + addedCount <= LIMITS.heldItems) return;
    throw new PendulumError(
      'RESOURCE_EXHAUSTED',
      `the master holds ${heldCount} bodies, events and vertices, and this would add ${addedCount}; at most ${LIMITS.heldItems} are allowed, so delete a simulation or close a stream`,
    );
  }

  /** What `prepare` does is stored along with the simulation. */
  create<Result>(name: string, isDurable: boolean, moment: Moment, prepare: (runner: Runner) => Result): Result {
    const { services } = this;
    if (this.runners.has(name) || services.damaged.has(name))
      throw new PendulumError(
        'ALREADY_EXISTS',
        `the new simulation's name is "${name}", which exists; it must be a new one`,
      );
    if (this.runners.size + services.damaged.size >= LIMITS.simulations) {
      throw new PendulumError(
        'RESOURCE_EXHAUSTED',
        `there are already ${LIMITS.simulations} simulations, which is the most allowed`,
      );
    }
    this.requireRoom(itemsInSimulation(moment.simulation));
    const runner = new Runner(
      History.begin(name, isDurable ? services.store : services.scratchStore, moment),
      services,
    );
    const result = prepare(runner);
    runner.history.commit();
    this.runners.set(name, runner);
    runner.pump();
    return result;
  }

  /** The receipt is kept by the simulation that always exists, and written with the deletion. */
  delete(name: string, requestId: string | undefined): void {
    if (name === DEFAULT_SIMULATION) {
      throw badInput(`simulation is "${name}", which always exists; it must be another, or Clear this one`);
    }
    const { store, pool, relay, damaged } = this.services;
    const receipts = this.find(DEFAULT_SIMULATION)?.history.receipts ?? this.receiptsWithoutDefault;
    const method = `DeleteSimulation "${name}"`;
    if (receipts.has(method, requestId)) return;
    const runner = damaged.has(name) ? undefined : (this.find(name) ?? this.get(name));
    const ownStore = runner?.history.store ?? store;
    receipts.once(method, requestId, () => {
      const receipt = requestId ? { requestId, method, result: {} } : undefined;
      runner?.executor.interrupt('stop');
      if (ownStore === store || receipt) store.delete(name, { receipt });
      if (ownStore !== store) ownStore.delete(name);
      return {};
    });
    damaged.delete(name);
    if (runner) runner.interlock.withdraw();
    else relay.announcer.withdraw(name);
    runner?.end(new PendulumError('NOT_FOUND', `simulation "${name}" has been deleted`));
    this.runners.delete(name);
    for (const peer of pool.peers) peer.forget(name);
  }

  private createDefault(): void {
    this.create(DEFAULT_SIMULATION, true, momentOfLoading(emptyScenario()), () => undefined);
  }
}
