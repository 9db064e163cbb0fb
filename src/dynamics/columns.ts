import { PENDULUM_NUMBERS, type PendulumNumber } from '../model/pendulum-fields.js';
import { Motion } from './motion.js';

// prettier-ignore
const OWN_COLUMNS = [
  'rank', 'revision', 'homeAngle', 'homeVelocity', 'stiffness', 'freeDrive', 'inertia', 'inverseInertia', 'skin', 'extent',
  'startSeconds', 'sin', 'cos', 'drive',
  'endSeconds', 'endAngle', 'endVelocity', 'endSin', 'endCos', 'endSquares', 'interruptions',
  'topSpeed', 'topAcceleration',
] as const;

const EMPTY: Float64Array = new Float64Array(0);
const scratch = new Motion();

/**
 * The bodies' numbers, as one typed array a field, indexed by slot. Units are cm, kg and s, except in `given`. This
 * layout is never saved, so it may change freely. The arrays are replaced as they grow: keep none across an edit.
 */
export class Columns {
  /** A pendulum's id; obstacles rank after all pendulums. Ties break by rank, so that slots never show in a result. */
  rank = EMPTY;
  /** Unique to each change from outside. */
  revision = EMPTY;
  /** By field, as the user gave them. Those that hot loops read have a name here too. */
  readonly given = Object.fromEntries(PENDULUM_NUMBERS.map((field) => [field, EMPTY])) as Record<
    PendulumNumber,
    Float64Array
  >;
  pivotX = EMPTY;
  pivotY = EMPTY;
  length = EMPTY;
  damping = EMPTY;
  /** Where stop-and-reset returns to. */
  homeAngle = EMPTY;
  homeVelocity = EMPTY;
  /** This and the next three hold for a lone pendulum only. */
  stiffness = EMPTY;
  /** The angular acceleration from `torque`. */
  freeDrive = EMPTY;
  inertia = EMPTY;
  inverseInertia = EMPTY;
  /** The radius that collisions use. */
  skin = EMPTY;
  /** From the centre to the farthest point of the surface. */
  extent = EMPTY;

  // The step that the body is on. Its times count from the start of the tick.
  startSeconds = EMPTY;
  angle = EMPTY;
  velocity = EMPTY;
  sin = EMPTY;
  cos = EMPTY;
  /** A lone pendulum's `freeDrive`, plus what resting contacts add. */
  drive = EMPTY;
  endSeconds = EMPTY;
  endAngle = EMPTY;
  endVelocity = EMPTY;
  endSin = EMPTY;
  endCos = EMPTY;
  endSquares = EMPTY;
  /** How often contacts have cut the body's step in this tick. */
  interruptions = EMPTY;
  /** In an assembly: bounds on the coordinate's rates over the step, and its place among the assembly's. */
  topSpeed = EMPTY;
  topAcceleration = EMPTY;
  coordinateIndex = new Int32Array(0);

  isFixed(slot: number): boolean {
    return this.inverseInertia[slot] === 0;
  }

  setAngle(slot: number, angle: number): void {
    scratch.set(angle, 0);
    this.angle[slot] = angle;
    this.sin[slot] = scratch.sin;
    this.cos[slot] = scratch.cos;
  }

  protected clear(slot: number): void {
    for (const column of OWN_COLUMNS) this[column][slot] = 0;
    for (const field of PENDULUM_NUMBERS) this.given[field][slot] = 0;
  }

  protected growTo(capacity: number): void {
    const { given } = this;
    const grown = (column: Float64Array): Float64Array => {
      const result = new Float64Array(capacity);
      result.set(column);
      return result;
    };
    for (const column of OWN_COLUMNS) this[column] = grown(this[column]);
    for (const field of PENDULUM_NUMBERS) given[field] = grown(given[field]);
    const indices = new Int32Array(capacity);
    indices.set(this.coordinateIndex);
    this.coordinateIndex = indices;
    this.pivotX = given.pivotX;
    this.pivotY = given.pivotY;
    this.length = given.length;
    this.damping = given.damping;
    this.angle = given.angle;
    this.velocity = given.angularVelocity;
  }
}
