// Removes overlaps by Newton's method on the gaps, moving the coordinates through their inverse mass.
// Angular velocities are never touched, so no overlap can launch a bob. A moving cart keeps its momentum.
import { COST, spend } from '../../basics/work-budget.js';
import { isSatisfied, type ActiveSetSolver } from './active-set.js';
import type { Contact } from './contact.js';
import type { Island, Surroundings } from './island.js';
import { driftsOf, energyOf } from '../../dynamics/assembly/group-joined-bodies.js';
import type { Ledger } from '../../basics/physics/energy-ledger.js';
import type { Drift } from '../../dynamics/mechanism.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { gapPrecision } from '../geometry/manifold.js';
import { OVERLAP_CM, TOLERATED_OVERLAP_CM } from '../tolerances.js';

const ITERATIONS_WITHOUT_PROGRESS = 12;
const LONGEST_TURN_RAD = 0.1;
/** A lever below this share of the rod's length hardly says which way is out. */
const POOR_LEVER_SHARE = 0.2;

interface Attempt {
  island: Island;
  /** By slot: where each body that has been moved was at first. */
  origins: Map<number, number>;
  /** By lead: what each mechanism that has been moved had at first. */
  before: Map<number, { energy: number; drifts: Drift[] }>;
  /** By pair: how hard it has been pushed apart, which is how far it may be drawn back. */
  pushes: Map<number, number>;
}

export class PositionCorrector {
  private readonly turnedLeads = new Set<number>();

  constructor(
    private readonly around: Surroundings,
    private readonly ledger: Ledger,
    private readonly solver: ActiveSetSolver,
  ) {}

  /** The contacts that overlap. */
  overlapsAmong(contacts: readonly Contact[]): Contact[] {
    return contacts.filter(({ a, b, gap }) => gap < -OVERLAP_CM && gap < -4 * gapPrecision(this.around.bodies, a, b));
  }

  /** Moves the island's bodies apart, taking in any that they run into. If it cannot, it moves none and says so. */
  correct(island: Island): boolean {
    return this.attempt(island, false) || this.attempt(island, true);
  }

  private attempt(island: Island, mayGoSideways: boolean): boolean {
    const { bodies } = this.around;
    const attempt: Attempt = { island, origins: new Map(), before: new Map(), pushes: new Map() };
    if (!this.iterate(attempt, mayGoSideways ? 'sideways' : 'apart')) {
      for (const [slot, angle] of attempt.origins) this.turnTo(attempt, slot, angle);
      this.followTurns();
      return false;
    }
    // Newton's method overshoots where the gap curves, and bobs left a hair apart would rattle instead of leaning.
    const apart = new Map(island.slots.map((slot) => [slot, bodies.angle[slot]]));
    if (!this.iterate(attempt, 'touching')) {
      for (const [slot, angle] of attempt.origins) this.turnTo(attempt, slot, apart.get(slot) ?? angle);
      this.followTurns();
    }
    for (const [lead, { energy, drifts }] of attempt.before) {
      for (const [index, now] of driftsOf(bodies, lead).entries())
        bodies.velocity[now.carriage] += drifts[index].velocity - now.velocity;
      this.ledger.correction += energyOf(bodies, lead) - energy;
    }
    return true;
  }

  /** Returns whether it leaves no overlap. */
  private iterate(attempt: Attempt, goal: 'apart' | 'sideways' | 'touching'): boolean {
    const { bodies } = this.around;
    const { island, pushes } = attempt;
    let points = island.nearPoints();
    let leastErrorCm = Infinity;
    let stalled = 0;
    for (let round = 0; round < 200 + 4 * island.slots.length && stalled < ITERATIONS_WITHOUT_PROGRESS; round++) {
      const precisionCm = points.reduce((coarsest, { a, b }) => Math.max(coarsest, gapPrecision(bodies, a, b)), 0);
      for (const point of points) point.residual = point.gap;
      if (goal === 'touching')
        for (const [key, point] of this.nearestOfEachPair(points)) point.multiplier = pushes.get(key) ?? 0;
      if (isSatisfied(points, precisionCm)) break;
      const errorCm = points.reduce(
        (sum, { gap, multiplier }) => sum + (multiplier > 0 ? Math.abs(gap) : Math.max(-gap, 0)),
        0,
      );
      stalled = errorCm < leastErrorCm - precisionCm ? 0 : stalled + 1;
      leastErrorCm = Math.min(leastErrorCm, errorCm);
      if (goal === 'sideways') for (const point of points) this.redirectSideways(point);
      this.newtonMove(attempt, withoutRivals(points), precisionCm);
      island.grow();
      points = island.nearPoints();
    }
    return this.overlapsAmong(points).length === 0;
  }

  private nearestOfEachPair(points: readonly Contact[]): Map<number, Contact> {
    const farthestFirst = points.toSorted((p, q) => q.gap - p.gap);
    return new Map(farthestFirst.map((point) => [this.around.bodies.pairKey(point.a, point.b), point]));
  }

  /** Scaled down so that no bob moves more than half its size, and so through something else. */
  private newtonMove(attempt: Attempt, points: Contact[], precisionCm: number): void {
    const { bodies } = this.around;
    const { extent, length } = bodies;
    this.solver.solve(points, precisionCm / 2);
    const turns: [slot: number, turn: number][] = [];
    let share = 1;
    this.solver.forEachTurn(
      points,
      ({ change }) => change,
      (slot, turn) => {
        const longestRad = Math.min(
          LONGEST_TURN_RAD,
          Math.max(extent[slot] / (2 * length[slot]), LONGEST_TURN_RAD / 20),
        );
        // Only a pendulum has a bob to carry through anything.
        if (bodies.isPendulum(slot)) share = Math.min(share, longestRad / Math.abs(turn));
        turns.push([slot, turn]);
      },
    );
    for (const [slot, turn] of turns) this.turnTo(attempt, slot, bodies.angle[slot] + share * turn);
    this.followTurns();
    for (const { a, b, change } of points) {
      const key = bodies.pairKey(a, b);
      attempt.pushes.set(key, Math.max(0, (attempt.pushes.get(key) ?? 0) + share * change));
    }
  }

  /** `followTurns` must come before the broad phase is next asked. */
  private turnTo({ origins, before }: Attempt, slot: number, angle: number): void {
    const { bodies } = this.around;
    const lead = bodies.leadOf(slot);
    if (!origins.has(slot)) origins.set(slot, bodies.angle[slot]);
    if (!before.has(lead)) before.set(lead, { energy: energyOf(bodies, lead), drifts: driftsOf(bodies, lead) });
    bodies.setAngle(slot, angle);
    this.turnedLeads.add(lead);
  }

  /** One coordinate may move every bob of its mechanism. */
  private followTurns(): void {
    const { bodies, broadPhase } = this.around;
    for (const lead of this.turnedLeads) for (const slot of bodies.slotsWith(lead)) broadPhase.update(slot);
    this.turnedLeads.clear();
  }

  /** Where the shortest way out is along the rod, goes along the swing instead: in a tie, the lower id toward −x. */
  private redirectSideways(point: Contact): void {
    const { bodies } = this.around;
    const { length, sin, cos } = bodies;
    const { a, b, leverA, leverB, levers } = point;
    const isPoor = (slot: number, lever: number): boolean =>
      bodies.isFixed(slot) || Math.abs(lever) < POOR_LEVER_SHARE * length[slot];
    if (point.gap > -TOLERATED_OVERLAP_CM || !isPoor(a, point.leverA) || !isPoor(b, point.leverB)) return;
    const motionA = bodies.motionAt(a, bodies.startSeconds[a], new Motion());
    const motionB = bodies.motionAt(b, bodies.startSeconds[b], new Motion());
    const towardX = motionB.pivotX - motionA.pivotX + (length[b] * sin[b] - length[a] * sin[a]);
    const towardY = motionB.pivotY - motionA.pivotY - (length[b] * cos[b] - length[a] * cos[a]);
    const ahead = bodies.isFixed(b) ? -point.leverA : towardX * cos[a] + towardY * sin[a];
    const way = (Math.abs(ahead) > OVERLAP_CM ? ahead : cos[a]) < 0 ? -1 : 1;
    point.leverA = -way * POOR_LEVER_SHARE * length[a];
    point.leverB = way * POOR_LEVER_SHARE * length[b] * (cos[a] * cos[b] + sin[a] * sin[b]);
    if (!levers) return;
    levers.add(a, point.leverA - leverA);
    if (!bodies.isFixed(b)) levers.add(b, point.leverB - leverB);
  }
}

/** Where a deep overlap's two points call for opposite turns, the deeper one decides. */
function withoutRivals(points: Contact[]): Contact[] {
  const deep = points.filter(({ gap, end }) => end !== 0 && gap < -TOLERATED_OVERLAP_CM);
  spend(COST.boxTest * deep.length * points.length);
  const overrules = (p: Contact, q: Contact): boolean =>
    p.a === q.a && p.b === q.b && p.gap < q.gap && p.leverA * q.leverA < 0;
  return points.filter((point) => !deep.some((other) => overrules(other, point)));
}
