// Solves one starting velocity for a total energy, which is a quadratic in it.
import { badInput } from '../../core/basics/errors.js';
import {
  missingOwnerOf,
  parseTarget,
  partIdsIn,
  pendulumIdsIn,
  type Target,
  withValues,
} from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { LocalEngine } from '../runs/in-process-engine.js';

export interface StartingEnergy {
  /** J, as the ledger counts it. */
  energy?: number;
  /** The starting velocity that gives that energy, as a sweep names it. Default: the only pendulum's. */
  solve?: string;
}

export interface SolvedVelocity {
  field: string;
  value: number;
  unit?: string;
}

const VELOCITIES = ['angularVelocity', 'velocity', 'stretchVelocity'];
const EXAMPLES = 'such as 0.angularVelocity or cart.ID.velocity';
/** Of the energies that are compared. */
const ROUNDING = 1e-13;

export function velocityToSolve(scenario: ScenarioInput, { energy, solve }: StartingEnergy): Target | undefined {
  if (energy === undefined) {
    if (solve !== undefined) throw badInput('--solve needs --energy');
    return undefined;
  }
  const target = parseTarget(solve ?? 'angularVelocity', scenario);
  if ('problem' in target || !VELOCITIES.includes(target.field))
    throw badInput(`--solve is ${String(solve)}; it must be a starting velocity, ${EXAMPLES}`);
  const missing = missingOwnerOf(scenario, target);
  if (missing) throw badInput(`--energy cannot solve ${target.name}: ${missing}`);
  const owners =
    target.owner === 'all'
      ? pendulumIdsIn(scenario)
      : target.owner === 'cart' && !target.partId
        ? partIdsIn(scenario, 'cart')
        : [];
  if (owners.length > 1)
    throw badInput(`--energy solves one body's starting velocity; name it with --solve, ${EXAMPLES}`);
  return target;
}

/** With the greater of the two roots. Or else the least energy that this start can have. */
export function startWithEnergy(
  scenario: ScenarioInput,
  target: Target,
  joules: number,
): ScenarioInput | { leastJoules: number } {
  const root = greaterRootOf(scenario, target, joules);
  return typeof root === 'number' ? withValues(scenario, [target], [root]) : root;
}

function greaterRootOf(scenario: ScenarioInput, target: Target, joules: number): number | { leastJoules: number } {
  const startAt = (velocity: number) => withValues(scenario, [target], [velocity]);
  const joulesAt = (velocity: number) =>
    new LocalEngine({ ...startAt(velocity), onCollision: 'pass-through' }).simulation.state({ limit: 0 }).energy
      .initial;
  const step = target.unit === 'cm/s' ? 100 : 1;
  const [back, still, forth] = [-step, 0, step].map(joulesAt);
  const [curve, slope] = [(back + forth) / 2 - still, (forth - back) / 2];
  if (!(curve > ROUNDING * Math.abs(still)))
    throw badInput(`--energy cannot solve ${target.name}, on which the energy does not depend`);
  const leastJoules = still - (slope * slope) / (4 * curve);
  if (joules < leastJoules - ROUNDING * Math.abs(still)) return { leastJoules };
  return step * (Math.sqrt(Math.max(0, joules - leastJoules) / curve) - slope / (2 * curve));
}

/** For a single run, which cannot be left out. */
export function withStartingEnergy(
  scenario: ScenarioInput,
  asked: StartingEnergy,
): { scenario: ScenarioInput; solved?: SolvedVelocity } {
  const target = velocityToSolve(scenario, asked);
  if (!target || asked.energy === undefined) return { scenario };
  const root = greaterRootOf(scenario, target, asked.energy);
  if (typeof root === 'number')
    return {
      scenario: withValues(scenario, [target], [root]),
      solved: { field: target.name, value: root, unit: target.unit },
    };
  throw badInput(
    `--energy is ${asked.energy} J, but whatever ${target.name} is, this start has at least ${Number(root.leastJoules.toPrecision(10))} J`,
  );
}
