import { Simulation } from '../../../core/engine/simulation.js';
import { itemsInSimulation } from '../../../core/engine/limits/scene-size.js';
import { failureIn, PendulumError } from '../../../core/basics/errors.js';
import { DEFAULT_SIMULATION, emptyScenario } from '../../../core/model/scenario.js';
import { secondsOf } from '../../../core/basics/time.js';
import { alreadyExists } from '../calls/call-routing-traits.js';
import { History } from '../history/history.js';
import { momentOfLoading, type Moment } from '../history/past-reader.js';
import { differenceWarning } from '../history/replay-across-versions.js';
import type { Store } from '../history/store-interface.js';
import type { LoopMemory } from '../control-loop/state-across-workers.js';
import type { Briefing, Usage } from '../worker-messages.js';
import { Crash, Relocation } from './leaving-a-worker.js';
import { Runner } from './simulation-loop.js';
import type { Services } from './shared-services.js';

export interface Creation {
  name: string;
  isDurable: boolean;
  /** Absent unless the main thread has set the name aside. */
  briefing: Briefing | undefined;
}

/** The simulations on one worker, by name. It tells the main thread of each that comes or goes. */
export class Simulations {
  private readonly runners = new Map<string, Runner>();
  /** Of those that have gone since the last report. */
  private readonly lastUsages: Usage[] = [];

  constructor(private readonly services: Services) {}

  all(): Runner[] {
    return [...this.runners.values()];
  }

  find(name: string): Runner | undefined {
    return this.runners.get(name);
  }

  get(name: string): Runner {
    const runner = this.runners.get(name);
    if (!runner) throw new Relocation();
    return runner;
  }

  takeUsages(): Usage[] {
    return [...this.lastUsages.splice(0), ...this.all().map((runner) => runner.takeUsage())];
  }

  /** A damaged simulation is never written to. */
  adopt(name: string, briefing: Briefing, isRecovery: boolean, loop?: LoopMemory): void {
    const { store, scratchStore, events } = this.services;
    try {
      const home = [store, scratchStore].find((candidate) => candidate.has(name));
      if (home) this.takeUp(name, home, briefing, isRecovery, loop);
      else if (name === DEFAULT_SIMULATION) this.createDefault(briefing);
      else events.onUnusable(name);
    } catch (error) {
      events.onUnusable(name, failureIn(error));
    }
  }

  /** For the calls that replace all of a simulation. The default one cannot be deleted, so this is its way out. */
  renewDefault(briefing: Briefing): void {
    this.services.store.delete(DEFAULT_SIMULATION, { keepsTokens: true });
    this.createDefault(briefing);
  }

  /** What `prepare` does is stored along with the simulation. */
  create({ name, isDurable, briefing }: Creation, moment: Moment, prepare?: (runner: Runner) => void): void {
    const { services } = this;
    if (this.runners.has(name)) throw alreadyExists(name);
    if (!briefing) throw new Relocation();
    services.held.requireRoom(itemsInSimulation(moment.simulation));
    const history = History.begin(name, isDurable ? services.store : services.scratchStore, moment);
    const runner = new Runner(history, services, briefing);
    prepare?.(runner);
    history.commit();
    this.add(runner);
    runner.wake();
  }

  handOver(name: string): void {
    const runner = this.runners.get(name);
    if (runner?.handOver() === false) this.services.events.onSettled(runner.state({ limit: 0 }));
  }

  discard(name: string): void {
    const runner = this.runners.get(name);
    runner?.executor.interrupt('stop');
    runner?.end(new PendulumError('NOT_FOUND', `simulation "${name}" has been deleted`));
  }

  /** Ticks are synchronous, so none is ever left half done. */
  close(reason: PendulumError): void {
    const runners = this.all();
    // Nothing is to take them up again.
    this.runners.clear();
    for (const runner of runners) {
      // A checkpoint lets a later release go on from this very state, whatever its physics.
      runner.executor.checkpointOrPause();
      runner.end(reason);
    }
  }

  private takeUp(name: string, store: Store, briefing: Briefing, isRecovery: boolean, loop?: LoopMemory): void {
    const { logger } = this.services;
    const { history, difference } = History.recover(name, store, isRecovery);
    const runner = new Runner(history, this.services, briefing, loop);
    const { simulation } = history;
    // The call that was skipping events has gone, or will begin again.
    if (simulation.control.isSkipping) runner.executor.apply({ type: 'skip-events', isSkipping: false });
    if (isRecovery) {
      const message = `recovered at ${secondsOf(simulation.now)} s`;
      if (difference) logger.warn(`${message}, but ${differenceWarning(difference).text}`, { simulation: name });
      else logger.info(message, { simulation: name });
      runner.executor.commitOrPause();
    }
    this.add(runner, isRecovery);
  }

  private createDefault(briefing: Briefing): void {
    const moment = momentOfLoading(Simulation.load(emptyScenario()));
    this.create({ name: DEFAULT_SIMULATION, isDurable: true, briefing }, moment);
  }

  private add(runner: Runner, isRecovered = false): void {
    const { events } = this.services;
    const { name } = runner.history;
    this.runners.set(name, runner);
    runner.ending.subscribe(() => {
      if (!this.runners.delete(name)) return;
      const loop = runner.ended instanceof Relocation ? runner.loop.handOver() : undefined;
      if (loop) this.lastUsages.push(runner.takeUsage());
      if (runner.ended instanceof Crash) events.onCrashed(name, runner.ended.reason);
      else events.onLeft(name, loop);
    });
    events.onSettled(runner.state({ limit: 0 }), isRecovered);
  }
}
