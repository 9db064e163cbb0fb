import { compareInstants } from '../../core/basics/time.js';
import type { LocalEngine } from './in-process-engine.js';
import type { Observer } from './run-samplers.js';

/** Runs for as long as an observer is due, and measures nothing else. The observers must not need waiting for. */
export function runForObservers(local: LocalEngine, observers: readonly Observer[]): void {
  const engine = local.simulation;
  for (;;) {
    const next = observers.reduce((first, each) => (compareInstants(each.dueAt, first.dueAt) < 0 ? each : first));
    if (next.dueAt.tick === Infinity) return;
    const { dueAt } = next;
    while (engine.control.isReturnDue || compareInstants(engine.now, dueAt) < 0) {
      if (engine.control.isFinished) return;
      local.tickToward(dueAt);
      engine.takeNews();
    }
    next.look(engine.world);
  }
}
