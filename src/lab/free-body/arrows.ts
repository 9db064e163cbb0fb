// Each body's velocity and the forces on it. The engine gives the accelerations, and Newton's second law the rest: what
// a pivot exerts is what all that hangs from it needs, less what gravity and springs supply.
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import { dot, type Vector } from '../../core/basics/physics/vector.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Scenery } from '../runs/scenery.js';
import { pictured, picturedStep } from '../scene/arm-view.js';
import { distance } from '../scene/link-geometry.js';
import { aboveBob, isWheel, type Moment, type Pose, type PosedPendulum } from '../scene/pose.js';
import type { Rates } from './accelerations.js';

export type ArrowKind = 'velocity' | 'weight' | 'tension' | 'net';

export interface Arrow {
  kind: ArrowKind;
  body: BodyId;
  /** These two are as the picture has them, which foreshortens what is on an arm. */
  atCm: Vector;
  vector: Vector;
  /** The true one, in m/s or N. A rod that pushes has a tension below 0. */
  size: number;
}

/** Of a point, in cm/s and cm/s². An acceleration that is not known is NaN, and so is all that follows from it. */
interface PointMotion {
  velocity: Vector;
  acceleration: Vector;
}

/** With its part along an arm, away from the axis. */
interface VectorOnArm extends Vector {
  outward?: number;
}

const ZERO = { x: 0, y: 0 };
const STILL = { velocity: ZERO, acceleration: ZERO };

const scaled = (factor: number, { x, y }: Vector): Vector => ({ x: factor * x, y: factor * y });
const sum = (...all: Vector[]): Vector => all.reduce((p, q) => ({ x: p.x + q.x, y: p.y + q.y }), ZERO);
const downRod = ({ angle }: PosedPendulum): Vector => ({ x: Math.sin(angle), y: -Math.cos(angle) });

/** The first two derivatives of a sine of amplitude 1. */
function waveAt(timeSeconds: number, frequencyHz = 0, phaseRad = 0): [number, number] {
  const rate = 2 * Math.PI * frequencyHz;
  return [rate * Math.cos(rate * timeSeconds + phaseRad), -(rate ** 2) * Math.sin(rate * timeSeconds + phaseRad)];
}

/** Those that are not known exactly are left out. */
export function arrowsOf(moment: Moment, pose: Pose, { springs }: Scenery, rates: Rates): Arrow[] {
  const rateOf = (body: BodyId, field: string) => (rates.has(body) ? (rates.get(body)?.[field] ?? 0) : NaN);
  const arrows: Arrow[] = [];
  function addArrow(kind: ArrowKind, body: BodyId, atCm: Vector, vector: VectorOnArm, size?: number): void {
    const { arm } = (typeof body === 'number' && pose.pendulums.get(body)) || {};
    const { x, y, outward = 0 } = vector;
    size ??= Math.hypot(x, y, outward);
    arrows.push({ kind, body, atCm: pictured(atCm, arm), vector: picturedStep({ x, y }, outward, arm), size });
  }

  const ofCarts = new Map<string | undefined, PointMotion>();
  for (const { id, velocity } of moment.carts) {
    const cart = pose.carts.get(id);
    if (!cart) continue;
    const { body, displacement, mass, shakeX: x, shakeY: y } = cart;
    const [first, second] = waveAt(moment.time, cart.shakeFrequency, cart.shakePhase);
    const motion = {
      velocity: sum({ x: velocity, y: 0 }, scaled(first, { x, y })),
      acceleration: sum({ x: rateOf(id, 'velocity'), y: 0 }, scaled(second, { x, y })),
    };
    ofCarts.set(id, motion);
    const atCm = sum({ x: (body.left + body.right) / 2, y: body.top }, displacement);
    addArrow('velocity', id, atCm, scaled(1 / CM_PER_METRE, motion.velocity));
    if (mass) addArrow('net', id, atCm, scaled(mass / CM_PER_METRE, motion.acceleration));
  }

  const ofBobs = new Map<number | undefined, PointMotion>();
  /** Of the point that is so far up the rod from the bob. On an arm, it is as seen from the arm's plane. */
  function motionOf(link: PosedPendulum, offsetCm: number): PointMotion {
    const { id, angularVelocity: spin, pump = 0, hoistSpeed = 0, stretchVelocity = 0 } = link;
    const pivot = ofBobs.get(link.parent) ?? ofCarts.get(link.cart) ?? STILL;
    const [first, second] = waveAt(moment.time, link.pumpFrequency, link.pumpPhase);
    const [reachCm, outward] = [link.spanCm - offsetCm, hoistSpeed + stretchVelocity + pump * first];
    const outwardRate = rateOf(id, 'hoistSpeed') + rateOf(id, 'stretchVelocity') + pump * second;
    const along = downRod(link);
    const across = { x: -along.y, y: along.x };
    return {
      velocity: sum(pivot.velocity, scaled(outward, along), scaled(reachCm * spin, across)),
      acceleration: sum(
        pivot.acceleration,
        scaled(outwardRate - reachCm * spin ** 2, along),
        scaled(reachCm * rateOf(id, 'angularVelocity') + 2 * outward * spin, across),
      ),
    };
  }
  // A pose has parents before their links.
  const links = [...pose.pendulums.values()];
  for (const link of links) ofBobs.set(link.id, motionOf(link, 0));

  /** The same as seen from the ground, in m/s, and times a mass, in N. An arm adds what its turning does. */
  function fromGround(link: PosedPendulum, offsetCm: number, massKg: number): Record<'velocity' | 'net', VectorOnArm> {
    const { velocity, acceleration } = motionOf(link, offsetCm);
    const [{ x }, { id, armLength = 0 } = {}] = [aboveBob(link, offsetCm), link.arm];
    const spin = id === undefined ? 0 : (moment.carts.find((cart) => cart.id === id)?.angularVelocity ?? NaN);
    const spinRate = id === undefined ? 0 : rateOf(id, 'angularVelocity');
    const inSi = (factor: number, seen: Vector, along: number, outward: number): VectorOnArm => ({
      ...scaled(factor / CM_PER_METRE, sum(seen, { x: along, y: 0 })),
      outward: (factor / CM_PER_METRE) * outward,
    });
    return {
      velocity: inSi(1, velocity, armLength * spin, -x * spin),
      net: inSi(
        massKg,
        acceleration,
        armLength * spinRate - x * spin ** 2,
        -armLength * spin ** 2 - 2 * velocity.x * spin - x * spinRate,
      ),
    };
  }

  /** N: what each link's pivot must exert. */
  const needs = new Map<number | undefined, Vector>();
  const addNeed = (id: number | undefined, force: Vector) => needs.set(id, sum(needs.get(id) ?? ZERO, force));
  for (const { pendulum, otherPendulum, anchor, offset, stiffness, damping, restLength } of springs) {
    const [from, to] = [pendulum, otherPendulum].map((id) => {
      const link = pose.pendulums.get(id ?? NaN);
      return link ? { at: aboveBob(link, offset), ...motionOf(link, offset) } : { at: anchor ?? ZERO, ...STILL };
    });
    const lengthCm = distance(from.at, to.at);
    const way = scaled(1 / lengthCm, sum(to.at, scaled(-1, from.at)));
    const lengthening = dot(way, to.velocity) - dot(way, from.velocity);
    const pullN = (stiffness * (lengthCm - restLength) + damping * lengthening) / CM_PER_METRE;
    addNeed(pendulum, scaled(-pullN, way));
    addNeed(otherPendulum, scaled(pullN, way));
  }

  for (const link of links.toReversed()) {
    const { id: body, mass, rodMass = 0, massOffset = 0, length, gravity } = link;
    const massKg = mass + rodMass;
    const centreOffsetCm = (mass * massOffset + (rodMass * length) / 2) / massKg;
    const { net } = fromGround(link, centreOffsetCm, massKg);
    const weight = { x: 0, y: -massKg * gravity };
    const need = sum(needs.get(body) ?? ZERO, net, scaled(-1, weight));
    addNeed(link.parent, need);
    const tensionN = link.tension ?? -dot(need, downRod(link));
    const atCm = aboveBob(link, centreOffsetCm);
    if (!isWheel(link)) addArrow('tension', body, atCm, scaled(-tensionN, downRod(link)), tensionN);
    addArrow('weight', body, atCm, weight);
    addArrow('net', body, atCm, net);
    addArrow('velocity', body, aboveBob(link, 0), fromGround(link, 0, massKg).velocity);
  }
  return arrows.filter(({ vector }) => Number.isFinite(vector.x + vector.y));
}
