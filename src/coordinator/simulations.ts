import { Simulation } from '../engine/simulation.js';
import { itemsInSimulation } from '../engine/size.js';
import { badInput, messageOf, PendulumError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { DEFAULT_SIMULATION, emptyScenario, type Scenario } from '../model/scenario.js';
import { secondsOf } from '../model/time.js';
import { History } from './history.js';
import { Runner } from './runner.js';
import type { Services } from './services.js';
import { collisionsEndingAt, type Moment } from './time-travel/past.js';

export function momentOfLoading(scenario: Scenario): Moment {
  return { simulation: Simulation.load(scenario), collisions: collisionsEndingAt(0) };
}

/** A master's simulations, by name. */
export class Simulations {
  private readonly runners = new Map<string, Runner>();

  constructor(private readonly services: Services) {}

  /** Takes up the stored simulations. None is written to until all have been read. */
  recover(): void {
    const { store, logger } = this.services;
    const recovered = store.simulationNames().map((name) => {
      try {
        return History.recover(name, store);
      } catch (error) {
        throw new PendulumError('INTERNAL', `cannot recover simulation "${name}": ${messageOf(error)}`);
      }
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
      if (simulation.control.isSkipping) runner.desk.apply({ type: 'skip-events', isSkipping: false });
      runner.desk.commitOrPause();
    }
    if (!this.runners.has(DEFAULT_SIMULATION))
      this.create(DEFAULT_SIMULATION, true, momentOfLoading(emptyScenario()), () => undefined);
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
    throw new PendulumError(
      'NOT_FOUND',
      `simulation is "${name}"; it must be empty, for the default, or a name that ListSimulations gives`,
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
    if (this.runners.has(name))
      throw new PendulumError(
        'ALREADY_EXISTS',
        `the new simulation's name is "${name}", which exists; it must be a new one`,
      );
    if (this.runners.size >= LIMITS.simulations) {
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
    const { store, pool } = this.services;
    const fallback = this.get(DEFAULT_SIMULATION);
    const method = `DeleteSimulation "${name}"`;
    if (fallback.history.receipts.has(method, requestId)) return;
    const runner = this.find(name) ?? this.get(name);
    runner.desk.interrupt('stop');
    fallback.desk.atOnce(() =>
      fallback.history.receipts.once(method, requestId, () => {
        fallback.history.extras.deleteSimulation = name;
        return {};
      }),
    );
    if (runner.history.store !== store) runner.history.store.commit(name, { deleteSimulation: name });
    runner.interlock.withdraw();
    runner.end(new PendulumError('NOT_FOUND', `simulation "${name}" has been deleted`));
    this.runners.delete(name);
    for (const peer of pool.peers) peer.forget(name);
  }
}
