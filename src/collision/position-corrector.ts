// Removes overlaps by Newton's method on the gaps, moving each pendulum in inverse proportion to its inertia.
// Velocities are never touched, so no overlap can launch a bob.
import type { ActiveSetSolver } from './active-set.js';
import type { Contact } from './contact.js';
import type { Island, Surroundings } from './island.js';
import { energyOf, type Ledger } from './ledger.js';
import { gapPrecision } from './manifold.js';
import { OVERLAP_CM, TOLERATED_OVERLAP_CM } from './tolerances.js';

const ITERATIONS_WITHOUT_PROGRESS = 12;
const LONGEST_TURN_RAD = 0.1;
/** A lever below this share of the rod's length hardly says which way is out. */
const POOR_LEVER_SHARE = 0.2;

export class PositionCorrector {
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
    const { bodies, broadPhase } = this.around;
    const before = new Map<number, { angle: number; energy: number }>();
    const turnTo = (slot: number, angle: number): void => {
      if (!before.has(slot)) before.set(slot, { angle: bodies.angle[slot], energy: energyOf(bodies, slot) });
      bodies.setAngle(slot, angle);
      broadPhase.update(slot);
    };

    let points = island.nearPoints();
    let leastDepthCm = Infinity;
    for (
      let iteration = 0, stalled = 0;
      iteration < 200 + 4 * island.slots.length && stalled < ITERATIONS_WITHOUT_PROGRESS;
      iteration++
    ) {
      const precisionCm = points.reduce((coarsest, { a, b }) => Math.max(coarsest, gapPrecision(bodies, a, b)), 0);
      if (points.every(({ gap }) => gap >= -precisionCm)) break;
      const depthCm = points.reduce((sum, { gap }) => sum - Math.min(gap, 0), 0);
      stalled = depthCm < leastDepthCm - precisionCm ? 0 : stalled + 1;
      leastDepthCm = Math.min(leastDepthCm, depthCm);
      if (mayGoSideways) for (const point of points) this.redirectSideways(point);
      for (const [slot, turn] of this.newtonTurns(withoutRivals(points), precisionCm))
        turnTo(slot, bodies.angle[slot] + turn);
      island.grow();
      points = island.nearPoints();
    }

    const isApart = this.overlapsAmong(points).length === 0;
    for (const [slot, { angle, energy }] of before) {
      if (isApart) this.ledger.correction += energyOf(bodies, slot) - energy;
      else turnTo(slot, angle);
    }
    return isApart;
  }

  /** Scaled down so that no bob moves more than half its size, and so through something else. */
  private newtonTurns(points: Contact[], precisionCm: number): [slot: number, turn: number][] {
    const { extent, length } = this.around.bodies;
    for (const point of points) point.residual = point.gap;
    this.solver.solve(points, precisionCm / 2);
    const turns: [number, number][] = [];
    let share = 1;
    this.solver.forEachTurn(
      points,
      ({ change }) => change,
      (slot, turn) => {
        const longestRad = Math.min(
          LONGEST_TURN_RAD,
          Math.max(extent[slot] / (2 * length[slot]), LONGEST_TURN_RAD / 20),
        );
        share = Math.min(share, longestRad / Math.abs(turn));
        turns.push([slot, turn]);
      },
    );
    return turns.map(([slot, turn]) => [slot, share * turn]);
  }

  /** Where the shortest way out is along the rod, goes along the swing instead: in a tie, the lower id toward −x. */
  private redirectSideways(point: Contact): void {
    const { bodies } = this.around;
    const { pivotX, pivotY, length, sin, cos } = bodies;
    const { a, b } = point;
    const isPoor = (slot: number, lever: number): boolean =>
      bodies.isFixed(slot) || Math.abs(lever) < POOR_LEVER_SHARE * length[slot];
    if (point.gap > -TOLERATED_OVERLAP_CM || !isPoor(a, point.leverA) || !isPoor(b, point.leverB)) return;
    const towardX = pivotX[b] - pivotX[a] + (length[b] * sin[b] - length[a] * sin[a]);
    const towardY = pivotY[b] - pivotY[a] - (length[b] * cos[b] - length[a] * cos[a]);
    const ahead = bodies.isFixed(b) ? -point.leverA : towardX * cos[a] + towardY * sin[a];
    const way = (Math.abs(ahead) > OVERLAP_CM ? ahead : cos[a]) < 0 ? -1 : 1;
    point.leverA = -way * POOR_LEVER_SHARE * length[a];
    point.leverB = way * POOR_LEVER_SHARE * length[b] * (cos[a] * cos[b] + sin[a] * sin[b]);
  }
}

/** Where a deep overlap's two points call for opposite turns, the deeper one decides. */
function withoutRivals(points: Contact[]): Contact[] {
  const deep = points.filter(({ gap, end }) => end !== 0 && gap < -TOLERATED_OVERLAP_CM);
  const overrules = (p: Contact, q: Contact): boolean =>
    p.a === q.a && p.b === q.b && p.gap < q.gap && p.leverA * q.leverA < 0;
  return points.filter((point) => !deep.some((other) => overrules(other, point)));
}
