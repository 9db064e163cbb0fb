// Runs that are each one lone pendulum and nothing else are flown as one simulation in which they pass through each
// other. They then share the kernel's lanes and a tick's fixed cost, and each has the bits that it would have alone.
import { StateHash } from '../../core/engine/reports/state-hash.js';
import { LocalEngine } from '../runs/in-process-engine.js';
import { runScenario } from '../runs/run-scenario.js';
import { PendulumError } from '../../core/basics/errors.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import type { GridPoint } from './grid.js';
import { type Outcome, outcomeOf, type SweepPlan } from './run-one-point.js';

function engineIfLone({ scenario, targets }: SweepPlan, point: GridPoint): LocalEngine | undefined {
  const local = new LocalEngine(withValues(scenario, targets, point));
  const { bodies } = local.simulation.world;
  const { pendulums, events, control, pegs, forces, parameters } = local.simulation.scenario;
  const isLone = bodies.slotCount === 1 && bodies.loneSlots.length === 1;
  const hasMore = events.length > 0 || (control ?? pegs ?? forces ?? parameters) !== undefined;
  return isLone && !hasMore && !pendulums[0].actuator && !pendulums[0].sensor ? local : undefined;
}

/** For a point that is known to be runnable. */
export function mayRunSideBySide(plan: SweepPlan, point: GridPoint): boolean {
  const hasOneEnd = plan.targets.every(({ field }) => field !== 'maxTime');
  return hasOneEnd && !plan.options.section && engineIfLone(plan, point) !== undefined;
}

/** Nothing if any of them is not lone after all, or fails. Run one by one, they will say which. */
export async function outcomesSideBySide(plan: SweepPlan, points: GridPoint[]): Promise<Outcome[] | undefined> {
  try {
    const members = points.flatMap((point) => engineIfLone(plan, point) ?? []);
    if (members.length < points.length) return undefined;
    const starts = members.map(({ simulation }) => simulation.scenario.pendulums[0]);
    const { time, pendulums } = await runScenario(
      {
        maxTime: members[0].simulation.scenario.maxTime,
        onCollision: 'pass-through',
        pendulums: starts.map((start, id) => ({ ...start, id })),
      },
      { everySwing: plan.options.swing === 'all' },
    );
    return pendulums.map((pendulum, index) => {
      const hash = new StateHash();
      for (const value of [time, pendulum.angle, pendulum.angularVelocity]) hash.add(value);
      const ending = { carts: [], collisionCount: 0, stateHash: hash.toString(), warnings: members[index].warnings };
      return outcomeOf({ ...ending, pendulums: [{ ...pendulum, id: starts[index].id }] }, plan.options);
    });
  } catch (error) {
    if (error instanceof PendulumError) return undefined;
    throw error;
  }
}
