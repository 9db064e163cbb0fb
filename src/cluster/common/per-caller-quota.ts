import { PendulumError } from '../../core/basics/errors.js';
import { LIMITS } from '../../core/basics/limits.js';

interface Claim {
  weight: number;
  evict(reason: PendulumError): void;
}

interface Holding {
  weight: number;
  /** Oldest first. */
  claims: Set<Claim>;
}

/**
 * A limited amount that callers compete for. One may take all of it while nobody else wants any. Once it is used up, a
 * newcomer gets room from whoever holds the most, as long as that one would still hold no less than the newcomer.
 */
export class FairShare {
  private weight = 0;
  private readonly holdings = new Map<string, Holding>();

  /** `describeUsedUp` gives the reason for a refusal. */
  constructor(
    private readonly limit: keyof typeof LIMITS,
    private readonly describeUsedUp: (capacity: number) => string,
  ) {}

  get used(): number {
    return this.weight;
  }

  /** Returns what gives it back, which may be called more than once. `evict` must end whatever uses it. */
  claim(caller: string, claim: Claim): () => void {
    const holding = this.holdings.get(caller) ?? { weight: 0, claims: new Set() };
    while (this.weight + claim.weight > LIMITS[this.limit]) this.evictFor(holding.weight + claim.weight);
    this.holdings.set(caller, holding);
    holding.claims.add(claim);
    holding.weight += claim.weight;
    this.weight += claim.weight;
    return () => this.release(caller, claim);
  }

  private evictFor(wantedWeight: number): void {
    const [caller, { weight, claims }] = [...this.holdings].reduce(
      (most, other) => (other[1].weight > most[1].weight ? other : most),
      ['', { weight: 0, claims: new Set<Claim>() }],
    );
    const usedUp = this.describeUsedUp(LIMITS[this.limit]);
    const newest = weight > wantedWeight ? [...claims].at(-1) : undefined;
    if (!newest || weight - newest.weight < wantedWeight) throw new PendulumError('RESOURCE_EXHAUSTED', usedUp);
    this.release(caller, newest);
    const reason = `${usedUp}; this token had the most, so one was ended to make room for another token's`;
    newest.evict(new PendulumError('RESOURCE_EXHAUSTED', reason));
  }

  private release(caller: string, claim: Claim): void {
    const holding = this.holdings.get(caller);
    if (!holding?.claims.delete(claim)) return;
    holding.weight -= claim.weight;
    this.weight -= claim.weight;
    if (holding.claims.size === 0) this.holdings.delete(caller);
  }
}
