// Changing a budget changes results: raise PHYSICS_VERSION with it.
import { PendulumError } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';

export interface ImpactRules {
  restitution: number;
  maxImpactsPerTick?: number;
}

export interface ImpactBudget {
  /** Of one island, after which restitution is 0. */
  impactsPerTick: number;
  /** Of one impact, to which 8 a contact are added. */
  rounds: number;
  /** False if the impacts may still be lively when it runs out, so that the run must pause instead. */
  mayCutShort: boolean;
}

/** After this many impacts for each 1 − restitution, speeds have fallen by a factor of e²⁰, and are collapsing anyway. */
const DECAY = 20;
const LOSSY: ImpactBudget = { impactsPerTick: 200, rounds: 64, mayCutShort: true };
const LIVELY: ImpactBudget = { impactsPerTick: 5_000, rounds: 20_000, mayCutShort: true };
const ELASTIC: ImpactBudget = {
  impactsPerTick: LIMITS.impactsPerTick,
  rounds: LIMITS.impactsPerTick,
  mayCutShort: false,
};

/** A scenario's own budget replaces that of impacts, may raise that of rounds, and allows the loss. */
export function impactBudget({ restitution, maxImpactsPerTick }: ImpactRules): ImpactBudget {
  const least = restitution > 0.9 ? LIVELY : LOSSY;
  if (maxImpactsPerTick !== undefined)
    return { impactsPerTick: maxImpactsPerTick, rounds: Math.max(least.rounds, maxImpactsPerTick), mayCutShort: true };
  const impactsPerTick = Math.round(DECAY / (1 - restitution));
  if (impactsPerTick <= least.impactsPerTick) return least;
  if (impactsPerTick >= LIMITS.impactsPerTick) return ELASTIC;
  return { impactsPerTick, rounds: Math.max(least.rounds, impactsPerTick), mayCutShort: true };
}

/** Further interruptions, plus 4 a body, after which an island is held still for the rest of the tick. */
export const INTERRUPTIONS_BEFORE_JAM = 1_000;

export function endlessImpactsError(body: string): PendulumError {
  return new PendulumError(
    'RESOURCE_EXHAUSTED',
    `${body} and those touching it cannot go on without losing energy, as they are wedged or make over ${LIMITS.impactsPerTick} impacts in one tick; give them more room, lower the restitution, or set maxImpactsPerTick to allow the loss`,
  );
}
