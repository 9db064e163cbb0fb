// Changing a budget changes results: raise PHYSICS_VERSION with it.

export interface ImpactRules {
  restitution: number;
  maxImpactsPerTick?: number;
}

/**
 * Impacts of one island in one tick after which restitution is 0, and rounds of one impact, to which 8 a contact are
 * added. Lossy impacts that go on longer are collapsing anyway. Elastic ones among unlike masses end by themselves,
 * but take hundreds of rounds. A scenario's own budget replaces the first, and may raise the second.
 */
export function impactBudget({ restitution, maxImpactsPerTick }: ImpactRules): {
  impactsPerTick: number;
  rounds: number;
} {
  const usual = restitution > 0.9 ? ELASTIC_BUDGET : LOSSY_BUDGET;
  if (maxImpactsPerTick === undefined) return usual;
  return { impactsPerTick: maxImpactsPerTick, rounds: Math.max(usual.rounds, maxImpactsPerTick) };
}
const LOSSY_BUDGET = { impactsPerTick: 200, rounds: 64 };
const ELASTIC_BUDGET = { impactsPerTick: 5_000, rounds: 20_000 };

/** Further interruptions, plus 4 a body, after which an island is held still for the rest of the tick. */
export const INTERRUPTIONS_BEFORE_JAM = 1_000;
