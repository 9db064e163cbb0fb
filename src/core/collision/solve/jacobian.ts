// How a contact acts on the coordinates. Between lone pendulums and obstacles that is two levers and two inertias,
// worked out in place. A contact with an assembly has a lever for each coordinate, and asks the mechanisms.
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { bookDrivenWork, type Ledger } from '../../basics/physics/energy-ledger.js';
import { BySlot } from '../../dynamics/sparse-vector.js';
import type { Push } from '../../dynamics/mechanism.js';
import { COST, spend } from '../../basics/work-budget.js';

/** One inequality for the solver: a quantity that changes by lever × turn of each coordinate, and must not be negative. */
export interface Row {
  a: number;
  b: number;
  leverA: number;
  leverB: number;
  /** The whole Jacobian, in place of those two, if either body is in an assembly. */
  levers?: BySlot | undefined;
  /** With `levers`: the inverse mass times them, as of the latest solve. */
  response?: BySlot | undefined;
  /** Nothing that `response` depends on has changed since. */
  keepsResponse?: boolean;
  /** The quantity, with `multiplier` already acting. */
  residual: number;
  /** What pushes the two apart; never negative. */
  multiplier: number;
  /** What the last solve added to `multiplier`. */
  change: number;
}

export interface MovingRow extends Row {
  /** cm/s: the part of the parting speed that is prescribed, and that no coordinate owns. */
  drivenSpeed: number;
}

export function leversOf({ a, b, leverA, leverB, levers }: Row): BySlot {
  return levers ?? new BySlot().add(a, leverA).add(b, leverB);
}

/** How much the row's quantity changes when each coordinate changes by so much. */
export function along({ a, b, leverA, leverB, levers }: Row, changeOf: (slot: number) => number): number {
  if (!levers) return leverA * changeOf(a) + leverB * changeOf(b);
  let sum = 0;
  const { slots, values } = levers;
  for (let place = 0; place < slots.length; place++) sum += values[place] * changeOf(slots[place]);
  return sum;
}

/** One slot for each of the row's mechanisms that can move. */
function moversOf(bodies: Bodies, { a, b }: Row): number[] {
  return bodies.isFixed(b) || bodies.leadOf(a) === bodies.leadOf(b) ? [a] : [a, b];
}

export function responseOf(bodies: Bodies, row: Row, push: Push): BySlot {
  const response = new BySlot();
  const levers = leversOf(row);
  for (const slot of moversOf(bodies, row)) bodies.mechanismOf(slot).applyInverseMass(slot, levers, push, response);
  spend(COST.row * response.slots.length);
  return response;
}

/** How much one unit of `other`'s multiplier changes `row`'s residual. */
export function coupling(inverseInertia: Float64Array, row: Row, other: Row): number {
  if (row.response) return alongResponse(other, row.response);
  if (other.response) return alongResponse(row, other.response);
  const throughA = row.a === other.a ? other.leverA : row.a === other.b ? other.leverB : 0;
  const throughB = row.b === other.a ? other.leverA : row.b === other.b ? other.leverB : 0;
  return row.leverA * inverseInertia[row.a] * throughA + row.leverB * inverseInertia[row.b] * throughB;
}

/** `along`, without a call for each coordinate: the solver asks this of every pair of rows. */
function alongResponse(row: Row, response: BySlot): number {
  if (!row.levers) return along(row, (slot) => response.get(slot));
  const { slots, values } = row.levers;
  let sum = 0;
  for (let place = 0; place < slots.length; place++) sum += values[place] * response.get(slots[place]);
  return sum;
}

/** cm/s, at the start of the bodies' legs; negative while closing. */
export function partingSpeed(bodies: Bodies, row: MovingRow): number {
  if (row.levers) return assemblyPartingSpeed(bodies, row);
  return row.leverA * bodies.velocity[row.a] + row.leverB * bodies.velocity[row.b];
}

const assemblyPartingSpeed = ({ velocity }: Bodies, row: MovingRow): number =>
  along(row, (slot) => velocity[slot]) + row.drivenSpeed;

/** One that the latest solve has found. */
export function applyImpulse(bodies: Bodies, ledger: Ledger, row: MovingRow, impulse: number): void {
  const { velocity, inverseInertia } = bodies;
  const { a, b, response } = row;
  if (!row.levers) {
    velocity[a] += inverseInertia[a] * row.leverA * impulse;
    velocity[b] += inverseInertia[b] * row.leverB * impulse;
  } else if (response && impulse !== 0) {
    for (const slot of moversOf(bodies, row)) bodies.mechanismOf(slot).kick(slot, response, impulse, ledger);
    bookDrivenWork(ledger, -impulse * row.drivenSpeed);
  }
}
