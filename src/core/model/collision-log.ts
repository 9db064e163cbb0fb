import type { Collision } from './state-types.js';

const DOUBLES_EACH = 10;
/** In place of the other pendulum. */
const LIMIT_CODES = { minAngle: -2, maxAngle: -3 };

/**
 * Consecutive collisions as doubles, with the names of any obstacles by index. A cart's has −1 for both pendulums, and
 * its name among the obstacles'. Stores keep this layout.
 */
export interface PackedCollisions {
  doubles: Float64Array;
  obstacles: Record<number, string | undefined>;
}

export interface CollisionSpan extends PackedCollisions {
  firstNumber: number;
  lastNumber: number;
}

function write({ doubles, obstacles }: PackedCollisions, index: number, collision: Collision): void {
  let at = index * DOUBLES_EACH;
  doubles[at++] = collision.time;
  doubles[at++] = collision.pendulum ?? -1;
  doubles[at++] = collision.limit ? LIMIT_CODES[collision.limit] : (collision.otherPendulum ?? -1);
  doubles[at++] = collision.point.x;
  doubles[at++] = collision.point.y;
  doubles[at++] = collision.normal.x;
  doubles[at++] = collision.normal.y;
  doubles[at++] = collision.closingSpeed;
  doubles[at++] = collision.impulse;
  doubles[at] = collision.energyLost;
  const name = collision.obstacle ?? collision.cart;
  if (name !== undefined) obstacles[index] = name;
}

function read({ doubles, obstacles }: PackedCollisions, index: number, number: number): Collision {
  const at = index * DOUBLES_EACH;
  const other = doubles[at + 2];
  const point = { x: doubles[at + 3], y: doubles[at + 4] };
  const normal = { x: doubles[at + 5], y: doubles[at + 6] };
  const collision: Collision = {
    number,
    time: doubles[at],
    pendulum: doubles[at + 1],
    otherPendulum: other < 0 ? undefined : other,
    obstacle: other === -1 ? obstacles[index] : undefined,
    point,
    normal,
    closingSpeed: doubles[at + 7],
    impulse: doubles[at + 8],
    energyLost: doubles[at + 9],
  };
  if (other < -1) return { ...collision, limit: other === LIMIT_CODES.minAngle ? 'minAngle' : 'maxAngle' };
  return doubles[at + 1] < 0
    ? { ...collision, pendulum: undefined, obstacle: undefined, cart: obstacles[index] }
    : collision;
}

export function* collisionsIn(span: CollisionSpan): Generator<Collision> {
  for (let number = span.firstNumber; number <= span.lastNumber; number++)
    yield read(span, number - span.firstNumber, number);
}

/** A copy of those numbered above `from`, up to `to`. */
export function partOfSpan(span: CollisionSpan, from: number, to: number): CollisionSpan {
  const [start, lastNumber] = [from + 1 - span.firstNumber, Math.min(to, span.lastNumber)];
  const doubles = span.doubles.slice(start * DOUBLES_EACH, (start + lastNumber - from) * DOUBLES_EACH);
  const obstacles = namesOf(doubles, (index) => span.obstacles[start + index]);
  return { doubles, obstacles, firstNumber: from + 1, lastNumber };
}

function namesOf(doubles: Float64Array, nameAt: (index: number) => string | undefined): PackedCollisions['obstacles'] {
  const obstacles: PackedCollisions['obstacles'] = {};
  for (let index = 0; index * DOUBLES_EACH < doubles.length; index++)
    if (doubles[index * DOUBLES_EACH + 2] === -1) obstacles[index] = nameAt(index);
  return obstacles;
}

/**
 * The latest collisions, addressed by their place among all of them, which is one less than their number. They are
 * kept packed in a ring: as objects, they would cost a large scene more in garbage collection than finding them did.
 */
export class CollisionLog {
  private readonly ring: PackedCollisions = { doubles: new Float64Array(0), obstacles: {} };
  private pushedCount = 0;

  constructor(
    private readonly capacity: number,
    private readonly firstPlace = 0,
  ) {}

  /** The place of the oldest one kept. */
  get start(): number {
    return this.firstPlace + Math.max(0, this.pushedCount - this.capacity);
  }

  /** How many there have been. */
  get end(): number {
    return this.firstPlace + this.pushedCount;
  }

  push(collision: Collision): void {
    const { ring } = this;
    const index = this.pushedCount++ % this.capacity;
    if (index * DOUBLES_EACH === ring.doubles.length) {
      const grown = new Float64Array(Math.min(2 * (index + 1), this.capacity) * DOUBLES_EACH);
      grown.set(ring.doubles);
      ring.doubles = grown;
    }
    write(ring, index, collision);
  }

  slice(): Collision[] {
    const { ring, start, end } = this;
    return Array.from({ length: end - start }, (_, offset) =>
      read(ring, this.indexOf(start + offset), start + offset + 1),
    );
  }

  /** A copy of those between the two places, if there are any. */
  packedFrom(from: number, to = Infinity): CollisionSpan | undefined {
    const { ring } = this;
    const [first, end] = [Math.max(from, this.start), Math.min(to, this.end)];
    if (first >= end) return undefined;
    const doubles = new Float64Array((end - first) * DOUBLES_EACH);
    const beforeWrap = ring.doubles.subarray(this.indexOf(first) * DOUBLES_EACH).subarray(0, doubles.length);
    doubles.set(beforeWrap);
    doubles.set(ring.doubles.subarray(0, doubles.length - beforeWrap.length), beforeWrap.length);
    const obstacles = namesOf(doubles, (index) => ring.obstacles[this.indexOf(first + index)]);
    return { doubles, obstacles, firstNumber: first + 1, lastNumber: end };
  }

  private indexOf(place: number): number {
    return (place - this.firstPlace) % this.capacity;
  }
}
