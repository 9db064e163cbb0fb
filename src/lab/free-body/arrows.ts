// Each body's velocity and the forces on it. The engine gives the accelerations, and Newton's second law the rest: what
// a pivot exerts is what all that hangs from it needs, less what gravity and springs supply.
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import { dot, type Vector } from '../../core/basics/physics/vector.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Scenery } from '../runs/scenery.js';
import { distance } from '../scene/link-geometry.js';
import { aboveBob, isWheel, type Moment, type Pose, type PosedPendulum } from '../scene/pose.js';
import type { Rates } from './accelerations.js';

export type ArrowKind = 'velocity' | 'weight' | 'tension' | 'net';

export interface Arrow {
  kind: ArrowKind;
  body: BodyId;
  atCm: Vector;
  /** m/s or N. */
  vector: Vector;
}

/** Of a point, in cm/s and cm/s². An acceleration that is not known is NaN, and so is all that follows from it. */
interface PointMotion {
  velocity: Vector;
  acceleration: Vector;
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

/** Those that are not known exactly are left out, and so are those of an arm's pendulums, which leave the plane. */
export function arrowsOf(moment: Moment, pose: Pose, { springs }: Scenery, rates: Rates): Arrow[] {
  const rateOf = (body: BodyId, field: string) => (rates.has(body) ? (rates.get(body)?.[field] ?? 0) : NaN);
  const arrows: Arrow[] = [];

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
    arrows.push({ kind: 'velocity', body: id, atCm, vector: scaled(1 / CM_PER_METRE, motion.velocity) });
    if (mass) arrows.push({ kind: 'net', body: id, atCm, vector: scaled(mass / CM_PER_METRE, motion.acceleration) });
  }

  const ofBobs = new Map<number | undefined, PointMotion>();
  /** Of the point that is so far up the rod from the bob. */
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
  const links = [...pose.pendulums.values()].filter(({ arm }) => !arm);
  for (const link of links) ofBobs.set(link.id, motionOf(link, 0));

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
    const net = scaled(massKg / CM_PER_METRE, motionOf(link, centreOffsetCm).acceleration);
    const weight = { x: 0, y: -massKg * gravity };
    const need = sum(needs.get(body) ?? ZERO, net, scaled(-1, weight));
    addNeed(link.parent, need);
    const tensionN = link.tension ?? -dot(need, downRod(link));
    const atCm = aboveBob(link, centreOffsetCm);
    if (!isWheel(link)) arrows.push({ kind: 'tension', body, atCm, vector: scaled(-tensionN, downRod(link)) });
    arrows.push(
      { kind: 'weight', body, atCm, vector: weight },
      { kind: 'net', body, atCm, vector: net },
      { kind: 'velocity', body, atCm: aboveBob(link, 0), vector: scaled(1 / CM_PER_METRE, motionOf(link, 0).velocity) },
    );
  }
  return arrows.filter(({ vector }) => Number.isFinite(vector.x + vector.y));
}
