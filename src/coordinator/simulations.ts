import { PendulumError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { DEFAULT_SIMULATION, type Scenario } from '../model/scenario.js';
import { Runner } from './runner.js';
import type { Services } from './services.js';

/** A master's simulations, by name. */
export class Simulations {
  private readonly runners = new Map<string, Runner>();

  constructor(private readonly services: Services) {
    this.runners.set(DEFAULT_SIMULATION, new Runner(DEFAULT_SIMULATION, services));
  }

  all(): Runner[] {
    return [...this.runners.values()];
  }

  find(name: string): Runner | undefined {
    return this.runners.get(name);
  }

  get(name: string): Runner {
    const runner = this.runners.get(name);
    if (runner) return runner;
    throw new PendulumError(
      'NOT_FOUND',
      `simulation is "${name}"; it must be empty, for the default, or a name that ListSimulations gives`,
    );
  }

  create(name: string, scenario: Scenario): void {
    if (this.runners.has(name))
      throw new PendulumError('ALREADY_EXISTS', `simulation is "${name}", which exists; it must be a new name`);
    if (this.runners.size >= LIMITS.simulations) {
      throw new PendulumError(
        'RESOURCE_EXHAUSTED',
        `there are already ${LIMITS.simulations} simulations, which is the most allowed`,
      );
    }
    const runner = new Runner(name, this.services);
    runner.atOnce(() => runner.apply({ type: 'load', scenario }));
    this.runners.set(name, runner);
  }

  delete(name: string): void {
    if (name === DEFAULT_SIMULATION) {
      throw new PendulumError(
        'INVALID_ARGUMENT',
        `simulation is "${name}", which always exists; it must be another, or Clear this one`,
      );
    }
    const runner = this.get(name);
    runner.abandonRun();
    runner.interlock.pollIfDue();
    runner.interlock.withdrawStatus();
    runner.end(new PendulumError('NOT_FOUND', `simulation "${name}" has been deleted`));
    this.runners.delete(name);
    for (const peer of this.services.pool.peers) peer.forget(name);
  }
}
