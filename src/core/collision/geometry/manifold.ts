import { COST, spend } from '../../basics/work-budget.js';
import { dot, minus, norm, rightOf, scaled, type Vector } from '../../basics/physics/vector.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { indexOfAnchor, type Anchor } from './contact-point-identity.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { depthBetween } from './epa.js';
import { distanceBetween } from './gjk.js';
import type { BySlot } from '../../dynamics/sparse-vector.js';
import { farthestVertex } from './farthest-vertex.js';
import { DISCS, discs } from '../../kernel/kernel.js';
import { gapPrecisionOf, roundedSizeOf } from './gap-bounds.js';
import { SHORTEST_FACE_CM } from '../tolerances.js';

/** A place where two bodies are nearest. */
export class NearPoint implements Anchor {
  vertex = 0;
  end = 0;
  /** cm; negative for an overlap. */
  gap = NaN;
  /** ∂gap/∂angle of each body, in cm. */
  leverA = NaN;
  leverB = NaN;
  /** cm from the first body's pivot. */
  x = NaN;
  y = NaN;
}

const AT_ZERO = { angle: 0, velocity: 0 };
const parentMotion = new Motion();
const CENTRE: Vector[] = [{ x: 0, y: 0 }];

/** How two bodies face each other at one moment: one point, or the two ends of facing edges. It is reused. */
export class Manifold {
  readonly motionA = new Motion();
  readonly motionB = new Motion();
  /** The nearest comes first. */
  readonly points = [new NearPoint(), new NearPoint()] as const;
  count = 0;
  /** From the first body toward the second. */
  normalX = NaN;
  normalY = NaN;
  /** The pair is a coordinate and one of its stops. */
  isAtStop = false;
  /** cm/s: what the pivots' motion adds to the parting speed. */
  private pivotSpeed = NaN;
  private atSeconds = NaN;

  constructor(private readonly bodies: Bodies) {}

  measure(a: number, b: number, atSeconds: number): this {
    const { bodies, motionA, motionB } = this;
    const { isSimpleDisc, shapes } = bodies;
    const vertexCount = isSimpleDisc[a] && isSimpleDisc[b] ? 0 : shapes[a].length + shapes[b].length;
    spend(COST.gap + COST.vertex * vertexCount);
    if (bodies.areSimple(a, b)) bodies.lone.motionsAt(a, b, atSeconds, motionA, motionB);
    else {
      bodies.motionAt(a, atSeconds, motionA);
      bodies.motionAt(b, atSeconds, motionB);
    }
    this.atSeconds = atSeconds;
    this.isAtStop = !bodies.isPendulum(a) || bodies.roleOf(b) !== undefined;
    if (this.isAtStop) return this.measureStop(a, b);
    if (vertexCount === 0) this.measureDiscs(a, b);
    else this.measureShapes(a, b);
    this.pivotSpeed =
      (motionB.pivotSpeedX - motionA.pivotSpeedX) * this.normalX +
      (motionB.pivotSpeedY - motionA.pivotSpeedY) * this.normalY;
    return this;
  }

  /** cm/s; negative while closing. */
  partingSpeed(point: NearPoint): number {
    return point.leverA * this.motionA.velocity + point.leverB * this.motionB.velocity + this.pivotSpeed;
  }

  /** Fills in ∂gap/∂q for every coordinate, and returns the part of the parting speed that is prescribed. */
  fillLevers(a: number, b: number, point: NearPoint, levers: BySlot): number {
    const { bodies, atSeconds, normalX, normalY } = this;
    levers.add(a, point.leverA);
    if (this.isAtStop) {
      const parent = this.parentOf(a);
      if (parent !== undefined) levers.add(parent, -point.leverA);
      return 0;
    }
    if (!bodies.isFixed(b)) levers.add(b, point.leverB);
    return (
      bodies.mechanismOf(a).addPivotLevers(a, atSeconds, -normalX, -normalY, levers) +
      bodies.mechanismOf(b).addPivotLevers(b, atSeconds, normalX, normalY, levers)
    );
  }

  pointOf(anchor: Anchor): NearPoint {
    return this.points[this.count === 1 ? 0 : indexOfAnchor(anchor, this.points)];
  }

  /** A contact on one coordinate, or for a joint on two. Its gap is measured at the tip. */
  private measureStop(slot: number, stop: number): this {
    const { bodies, motionA, motionB } = this;
    const point = this.points[0];
    const way = bodies.rails.get(slot)?.stops[0] === stop || bodies.roleOf(stop) === 'minAngle' ? -1 : 1;
    const [length, parent] = [bodies.length[slot], this.parentOf(slot)];
    const ofParent = parent === undefined ? AT_ZERO : bodies.motionAt(parent, this.atSeconds, parentMotion);
    const isJoint = bodies.isPendulum(slot);
    this.count = 1;
    this.normalX = isJoint ? way * motionA.cos : way;
    this.normalY = isJoint ? way * motionA.sin : 0;
    this.pivotSpeed = way * length * ofParent.velocity;
    point.vertex = point.end = point.leverB = 0;
    point.x = isJoint ? length * motionA.sin : 0;
    point.y = isJoint ? -length * motionA.cos : 0;
    point.gap = way * length * (motionB.pivotX - (motionA.angle - ofParent.angle));
    point.leverA = -way * length;
    return this;
  }

  private parentOf(slot: number): number | undefined {
    const parent = this.bodies.mounts.get(slot)?.parent;
    return parent === undefined ? undefined : this.bodies.slotOf(parent);
  }

  private measureDiscs(a: number, b: number): void {
    const { bodies, motionA, motionB } = this;
    const pivotsX = motionB.pivotX - motionA.pivotX;
    const pivotsY = motionB.pivotY - motionA.pivotY;
    bodies.kernel.faceDiscs(a, b, motionA.sin, motionA.cos, motionB.sin, motionB.cos, pivotsX, pivotsY);
    const point = this.points[0];
    this.count = 1;
    this.normalX = discs[DISCS.normalX];
    this.normalY = discs[DISCS.normalY];
    point.vertex = point.end = 0;
    point.gap = discs[DISCS.gap];
    point.leverA = discs[DISCS.leverA];
    point.leverB = discs[DISCS.leverB];
    point.x = discs[DISCS.x];
    point.y = discs[DISCS.y];
  }

  /** For centres that coincide: the first body is to go toward −x, along its swing. */
  private faceAlongSwing(): void {
    const { sin, cos } = this.motionA;
    this.normalX = Math.abs(cos);
    this.normalY = cos < 0 ? -sin : sin;
  }

  private measureShapes(a: number, b: number): void {
    const { bodies, motionA, motionB } = this;
    const pivotB = { x: motionB.pivotX - motionA.pivotX, y: motionB.pivotY - motionA.pivotY };
    const shapeA = this.placed(a, this.motionA, CENTRE[0]);
    const shapeB = this.placed(b, this.motionB, pivotB);
    const arePoints = shapeA.length + shapeB.length === 2;
    const separation = distanceBetween(shapeA, shapeB) ?? (arePoints ? undefined : depthBetween(shapeA, shapeB));
    if (separation) ({ x: this.normalX, y: this.normalY } = separation.normal);
    else this.faceAlongSwing();

    const normal = { x: this.normalX, y: this.normalY };
    const tangent = rightOf(normal);
    const edgeA = facingEdge(shapeA, normal, tangent);
    const edgeB = facingEdge(shapeB, scaled(normal, -1), tangent);
    const from = Math.max(edgeA.from, edgeB.from);
    const to = Math.min(edgeA.to, edgeB.to);
    const setPoint = (point: NearPoint, along: number, heightA: number, heightB: number): void => {
      const isAtA = along === edgeA.from || along === edgeA.to;
      point.end = this.count === 1 ? 0 : along === from ? -1 : 1;
      point.vertex = this.count === 1 ? 0 : isAtA ? 1 + edgeA.vertexAt(along) : -1 - edgeB.vertexAt(along);
      point.gap = -heightB - heightA - (bodies.skin[a] + bodies.skin[b]);
      point.leverA = -along;
      point.leverB = along - dot(pivotB, tangent);
      const height = heightA + bodies.skin[a] + point.gap / 2;
      point.x = along * tangent.x + height * normal.x;
      point.y = along * tangent.y + height * normal.y;
    };

    this.count = to - from > SHORTEST_FACE_CM ? 2 : 1;
    if (this.count === 1) {
      setPoint(this.points[0], (from + to) / 2, edgeA.top, edgeB.top);
      return;
    }
    const isFromNearer = edgeA.heightAt(from) + edgeB.heightAt(from) >= edgeA.heightAt(to) + edgeB.heightAt(to);
    const [near, far] = isFromNearer ? [from, to] : [to, from];
    setPoint(this.points[0], near, edgeA.top, edgeB.top);
    setPoint(this.points[1], far, edgeA.heightAt(far), edgeB.heightAt(far));
  }

  private placed(slot: number, { sin, cos }: Motion, pivot: Vector): Vector[] {
    const shape = this.bodies.shapes[slot];
    const length = this.bodies.length[slot];
    return (shape.length > 0 ? shape : CENTRE).map(({ x, y }) => ({
      x: pivot.x + (x * cos - (y - length) * sin),
      y: pivot.y + (x * sin + (y - length) * cos),
    }));
  }
}

/** How finely rounding lets the gap of a pair be known, in cm. */
export function gapPrecision(bodies: Bodies, a: number, b: number): number {
  return gapPrecisionOf(wholeRoundedSizeOf(bodies, a) + wholeRoundedSizeOf(bodies, b));
}

/** A pivot that moves is itself rounded, as is each rod that it hangs by. */
function wholeRoundedSizeOf(bodies: Bodies, slot: number): number {
  const { length, extent, angle } = bodies;
  let reachCm = length[slot];
  if (bodies.fittings.size > 0) for (const radial of bodies.radialsOf(slot)) reachCm += Math.abs(angle[radial]);
  const size = roundedSizeOf(reachCm, extent[slot], angle[slot]);
  const holder = bodies.holderOf(slot);
  if (holder === undefined) return size;
  const offsetCm = Math.abs(bodies.pivotX[holder]) + Math.abs(bodies.pivotY[holder]) + Math.abs(bodies.pivotX[slot]);
  return size + offsetCm + wholeRoundedSizeOf(bodies, holder);
}

interface FacingEdge {
  /** Its span along the tangent. */
  from: number;
  to: number;
  /** Heights are along `facing`. */
  top: number;
  heightAt(along: number): number;
  /** The index of the vertex at one of its ends. */
  vertexAt(along: number): number;
}

/** Of the two edges at the vertex farthest along `facing`, the one that faces that way more squarely. */
function facingEdge(shape: readonly Vector[], facing: Vector, tangent: Vector): FacingEdge {
  const index = farthestVertex(shape, facing);
  const corner = shape[index];
  const before = minus(shape[(index + shape.length - 1) % shape.length], corner);
  const after = minus(shape[(index + 1) % shape.length], corner);
  const edge = dot(before, facing) * norm(after) > dot(after, facing) * norm(before) ? before : after;
  const start = dot(corner, tangent);
  const run = dot(edge, tangent);
  const top = dot(corner, facing);
  return {
    from: Math.min(start, start + run),
    to: Math.max(start, start + run),
    top,
    vertexAt: (along) => (along === start ? index : (index + (edge === before ? shape.length - 1 : 1)) % shape.length),
    heightAt: (along) => top + ((along - start) / run) * dot(edge, facing),
  };
}
