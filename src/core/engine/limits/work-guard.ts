import type { Command } from '../commands.js';
import type { Simulation } from '../simulation.js';
import { requirePace, totalPaceOf } from './total-speed-limit.js';
import { spentWork, withinBudget } from '../../basics/work-budget.js';

/** Adding up the paces costs a few units of work a pendulum, which is nothing beside this. */
const WORK_BETWEEN_CHECKS = 2e7;
const CAN_RAISE_PACE = new Set<Command['type']>([
  'configure',
  'edit',
  'set-inputs',
  'set-packed',
  'answer',
  'add-events',
]);

/** Keeps what one simulation does in one go within the limits on work. After a refusal it must be rolled back. */
export class WorkGuard {
  private uncheckedWork = 0;

  command({ world: { bodies } }: Simulation, { type }: Command, apply: () => void): void {
    const paceBefore = CAN_RAISE_PACE.has(type) ? totalPaceOf(bodies) : undefined;
    withinBudget(apply);
    if (paceBefore !== undefined) requirePace(totalPaceOf(bodies), paceBefore);
  }

  /** `move` returns false if it needs flights, which are not asked for past the limit. */
  movement<Result>(simulation: Simulation, move: (simulation: Simulation) => Result): Result {
    const spentBefore = spentWork();
    const result = withinBudget(() => move(simulation));
    this.uncheckedWork += Math.abs(spentWork() - spentBefore);
    // Events can speed pendulums up between flights too, and every look in mid-tick then pays for it.
    if (result === false || this.uncheckedWork > WORK_BETWEEN_CHECKS) {
      requirePace(totalPaceOf(simulation.world.bodies));
      this.uncheckedWork = 0;
    }
    return result;
  }
}
