// Conservative advancement. With the gap's second derivative at most A in size, a gap g that opens at speed v cannot
// close before g + v·s − A·s²/2 = 0, so time jumps by that s; toward an impact the jumps converge quadratically.
//
// They stall for bodies that move together all but touching. There the leg is divided into hops so short that the
// closing speed cannot rise past the resting threshold and fall back within one, and a hop that lands in contact is
// narrowed down to the root. A hop never passes the tangent's root, which a convex gap does not reach sooner.
import type { Anchor } from '../geometry/contact-point-identity.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { RESULT, results } from '../../kernel/kernel.js';
import { spend } from '../../basics/work-budget.js';
import { safeSeconds } from '../geometry/gap-bounds.js';
import { gapPrecision, Manifold } from '../geometry/manifold.js';
import { LegBounds } from '../../dynamics/mechanism.js';
import { RESTING_CM_PER_SECOND, TOUCH_CM } from '../tolerances.js';

/** How far the surfaces may slide past each other in a hop, so that no corner is jumped. */
const SLIDE_PER_HOP_CM = 0.01;
const MOST_DIVISIONS_OF_A_HOP = 64;
const SHORTEST_SECONDS = 1e-15;
/** cm/s². Stands in for a bound of 0, by which steady motion would divide. */
const LEAST_ACCELERATION = 1e-9;
const NO_MOMENTS: readonly number[] = [];
const NO_ANCHORS: readonly Anchor[] = [];

export class ImpactSearch {
  private readonly manifold: Manifold;
  private readonly boundsA = new LegBounds();
  private readonly boundsB = new LegBounds();
  private a = 0;
  private b = 0;
  private resting = NO_ANCHORS;
  private accelerationBound = NaN;

  // What the latest look found.
  /** The least gap among points that are not parting, and its rate of change. */
  private gap = NaN;
  private speed = NaN;
  private leastGap = NaN;
  private safeSeconds = NaN;
  private tangentRootSeconds = NaN;

  constructor(private readonly bodies: Bodies) {
    this.manifold = new Manifold(bodies);
  }

  /**
   * The first moment, in both bodies' legs, at which they touch without parting; Infinity if there is none. Points
   * that the resting solver already looks after are left out.
   */
  firstContactSeconds(a: number, b: number, resting = NO_ANCHORS): number {
    const { isSimpleDisc, kernel } = this.bodies;
    if (resting.length === 0 && isSimpleDisc[a] && isSimpleDisc[b]) {
      spend(kernel.sweepDiscs(a, b));
      if (!Number.isNaN(results[RESULT.contactSeconds])) return results[RESULT.contactSeconds];
    }
    return this.advanceConservatively(a, b, resting);
  }

  /** The same with no short cut, for a pair that the kernel's sweep of discs has left undecided. */
  advanceConservatively(a: number, b: number, resting = NO_ANCHORS): number {
    const { bodies } = this;
    const role = bodies.roleOf(b);
    // A mechanism's own flight finds these.
    if (role)
      return role === 'fullLength'
        ? Infinity
        : (bodies.assemblyOf(a)?.limitSeconds(a, role === 'minAngle' ? -1 : 1) ?? Infinity);
    const areDiscs = bodies.shapes[a].length === 0 && bodies.shapes[b].length === 0;
    const haveEdges = bodies.shapes[a].length > 1 && bodies.shapes[b].length > 1;
    if (resting.length >= (haveEdges ? 2 : 1)) return Infinity;
    this.a = a;
    this.b = b;
    this.resting = resting;

    const reachA = bodies.length[a] + (areDiscs ? 0 : bodies.extent[a]);
    const reachB = bodies.length[b] + (areDiscs ? 0 : bodies.extent[b]);
    const boundsA = bodies.mechanismOf(a).bound(a, this.boundsA);
    const boundsB = bodies.mechanismOf(b).bound(b, this.boundsB);
    const velocityBound = boundsA.velocity + boundsB.velocity;
    const pivotSpeed = boundsA.pivotSpeed + boundsB.pivotSpeed;
    const speedBound = boundsA.velocity * reachA + boundsB.velocity * reachB + pivotSpeed;
    const pivotAcceleration = boundsA.pivotAcceleration + boundsB.pivotAcceleration;
    const ownAcceleration =
      boundsA.acceleration * reachA + boundsB.acceleration * reachB + pivotAcceleration || LEAST_ACCELERATION;
    // A shape's face turns, so its gap is measured in a turning frame.
    this.accelerationBound = areDiscs ? ownAcceleration : 2 * (ownAcceleration + velocityBound * speedBound);

    const endSeconds = Math.min(bodies.endSeconds[a], bodies.endSeconds[b]);
    let atSeconds = Math.max(bodies.startSeconds[a], bodies.startSeconds[b]);
    this.look(atSeconds);
    if (this.gap <= TOUCH_CM) return atSeconds;
    if (speedBound === 0) return Infinity;

    const precisionCm = gapPrecision(bodies, a, b);
    const pace = velocityBound + Math.sqrt(boundsA.stiffness + boundsB.stiffness) + boundsA.damping + boundsB.damping;
    const hopSeconds = Math.sqrt((4 * RESTING_CM_PER_SECOND) / (this.accelerationBound * pace));
    const strokes = bodies.fittings.size === 0 ? NO_MOMENTS : this.strokesOf(a, b);
    for (let strokeCount = 0; atSeconds < endSeconds;) {
      // The bound on the acceleration holds only between strokes.
      while (strokeCount < strokes.length && strokes[strokeCount] <= atSeconds) strokeCount++;
      const untilSeconds = Math.min(endSeconds, strokes.at(strokeCount) ?? Infinity);
      // Between two polygons a corner that is not yet among the nearest points may come first.
      const outOfReachSeconds = resting.length === 0 ? this.leastGap / speedBound : 0;
      const jumpSeconds = haveEdges
        ? Math.max(outOfReachSeconds, Math.min(this.safeSeconds, hopSeconds))
        : this.safeSeconds;
      if (!haveEdges && atSeconds + jumpSeconds > endSeconds && untilSeconds === endSeconds) break;
      const slideSeconds = Math.max(SLIDE_PER_HOP_CM / this.slidingSpeed(), hopSeconds / MOST_DIVISIONS_OF_A_HOP);
      const leastSeconds = Math.min(hopSeconds, slideSeconds, this.tangentRootSeconds);
      const nextSeconds = Math.min(untilSeconds, atSeconds + Math.max(jumpSeconds, leastSeconds, SHORTEST_SECONDS));
      this.look(nextSeconds);
      if (this.gap <= precisionCm) return this.narrow(atSeconds, nextSeconds, precisionCm);
      atSeconds = nextSeconds;
    }
    return Infinity;
  }

  /** The moments at which either's speed may change at a stroke, in order. */
  private strokesOf(a: number, b: number): number[] {
    return [a, b].flatMap((slot) => this.bodies.assemblyOf(slot)?.jumpSeconds() ?? []).sort((p, q) => p - q);
  }

  /** Newton's method, kept by bisection between a moment apart and one in contact, at which the last look was. */
  private narrow(apartSeconds: number, touchingSeconds: number, precisionCm: number): number {
    let atSeconds = touchingSeconds;
    for (let round = 0; Math.abs(this.gap) > precisionCm; round++) {
      if (touchingSeconds - apartSeconds <= SHORTEST_SECONDS) return touchingSeconds;
      atSeconds -= this.gap / this.speed;
      const isNewtonSound = round < 16 && atSeconds > apartSeconds && atSeconds < touchingSeconds;
      if (!isNewtonSound) atSeconds = (apartSeconds + touchingSeconds) / 2;
      this.look(atSeconds);
      if (this.gap <= 0) touchingSeconds = atSeconds;
      else apartSeconds = atSeconds;
    }
    return atSeconds;
  }

  private look(atSeconds: number): void {
    const manifold = this.manifold.measure(this.a, this.b, atSeconds);
    const restingPoint = this.resting.length > 0 ? manifold.pointOf(this.resting[0]) : undefined;
    const bound = this.accelerationBound;
    this.gap = this.safeSeconds = this.tangentRootSeconds = Infinity;
    this.leastGap = manifold.points[0].gap;
    for (let index = 0; index < manifold.count; index++) {
      const point = manifold.points[index];
      if (point === restingPoint) continue;
      const speed = manifold.partingSpeed(point);
      if (speed < RESTING_CM_PER_SECOND && point.gap < this.gap) {
        this.gap = point.gap;
        this.speed = speed;
      }
      const room = Math.max(point.gap, 0);
      this.safeSeconds = Math.min(this.safeSeconds, safeSeconds(room, speed, bound));
      if (speed < 0) this.tangentRootSeconds = Math.min(this.tangentRootSeconds, room / -speed);
    }
  }

  private slidingSpeed(): number {
    const { points, motionA, motionB, normalX, normalY, isAtStop } = this.manifold;
    if (isAtStop) return 0;
    const outA = points[0].x * normalX + points[0].y * normalY;
    const outB = outA - (motionB.pivotX - motionA.pivotX) * normalX - (motionB.pivotY - motionA.pivotY) * normalY;
    const ofPivots =
      (motionB.pivotSpeedY - motionA.pivotSpeedY) * normalX - (motionB.pivotSpeedX - motionA.pivotSpeedX) * normalY;
    return Math.abs(outB * motionB.velocity - outA * motionA.velocity + ofPivots);
  }
}
