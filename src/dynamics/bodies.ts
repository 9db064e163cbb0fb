import { LIMITS } from '../model/limits.js';
import type { Obstacle, Pendulum } from '../model/scenario.js';
import { TICK_SECONDS } from '../model/time.js';
import { minus, norm, type Vector } from '../model/vector.js';
import { Motion } from './simple/motion.js';
import { driveOf, stiffnessOf } from './units.js';

// prettier-ignore
const COLUMNS = [
  'rank', 'revision', 'pivotX', 'pivotY', 'length', 'mass', 'gravity', 'damping', 'torque', 'radius',
  'homeAngle', 'homeVelocity', 'stiffness', 'freeDrive', 'inertia', 'inverseInertia', 'skin', 'extent',
  'startSeconds', 'angle', 'velocity', 'sin', 'cos', 'drive',
  'endSeconds', 'endAngle', 'endVelocity', 'endSin', 'endCos', 'endSquares', 'interruptions',
] as const;

export interface BodiesSnapshot {
  columns: Record<string, number[]>;
  shapes: Vector[][];
  obstacleIds: [slot: number, id: string][];
  freeSlots: number[];
  nextObstacleRank: number;
  latestRevision: number;
}

/** A bob that is a bare point or segment gets this radius, so that it is always on one side of a thin wall. */
const THINNEST_BOB_CM = 1e-7;
const VACANT = -1;
const FIRST_OBSTACLE_RANK = LIMITS.pendulumId + 1;
const RANK_LIMIT = 1 << 29;
const DISC: Vector[] = [];
const EMPTY = new Float64Array(0);
const scratch = new Motion();

/**
 * Pendulums and obstacles, as one typed array a field, indexed by slot. An obstacle is a body of infinite inertia on
 * a rod of length 0. Units are cm, kg and s, except that `gravity` and `torque` are as the user gave them.
 */
export class Bodies {
  /** A pendulum's id; obstacles rank after all pendulums. Ties break by rank, so that slots never show in a result. */
  rank = EMPTY;
  /** Unique to each change from outside. */
  revision = EMPTY;
  pivotX = EMPTY;
  pivotY = EMPTY;
  length = EMPTY;
  mass = EMPTY;
  gravity = EMPTY;
  damping = EMPTY;
  torque = EMPTY;
  radius = EMPTY;
  /** Where stop-and-reset returns to. */
  homeAngle = EMPTY;
  homeVelocity = EMPTY;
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
  /** `freeDrive` plus what resting contacts add. */
  drive = EMPTY;
  endSeconds = EMPTY;
  endAngle = EMPTY;
  endVelocity = EMPTY;
  endSin = EMPTY;
  endCos = EMPTY;
  endSquares = EMPTY;
  /** How often contacts have cut the body's step in this tick. */
  interruptions = EMPTY;

  /** Vertices about the centre; none for a disc. */
  shapes: Vector[][] = [];
  latestRevision = 0;

  private obstacleIds = new Map<number, string>();
  private slotsById = new Map<number | string, number>();
  private freeSlots: number[] = [];
  private nextObstacleRank = FIRST_OBSTACLE_RANK;
  private ordered: { all: number[]; pendulums: number[] } | undefined;

  get slotCount(): number {
    return this.shapes.length;
  }

  get obstacleCount(): number {
    return this.obstacleIds.size;
  }

  get pendulumCount(): number {
    return this.slotsById.size - this.obstacleIds.size;
  }

  /** By rank. The same array until a body is added or removed. */
  get slots(): readonly number[] {
    return this.order().all;
  }

  /** By id. The same array until a body is added or removed. */
  get pendulumSlots(): readonly number[] {
    return this.order().pendulums;
  }

  /** Pendulums have numbers for ids, and obstacles strings. */
  slotOf(id: number | string): number | undefined {
    return this.slotsById.get(id);
  }

  idOf(slot: number): number | string {
    return this.obstacleIds.get(slot) ?? this.rank[slot];
  }

  isFixed(slot: number): boolean {
    return this.inverseInertia[slot] === 0;
  }

  isVacant(slot: number): boolean {
    return this.rank[slot] === VACANT;
  }

  /** `a` is the lower rank, here and wherever a pair is named. */
  pairKey(a: number, b: number): number {
    return this.rank[a] * RANK_LIMIT + this.rank[b];
  }

  /** Adds the pendulum or replaces it, on a step of no length at `atSeconds`. Its home is left as it was. */
  putPendulum(pendulum: Pendulum, atSeconds: number): number {
    const { id, length, mass, vertices } = pendulum;
    const slot = this.slotsById.get(id) ?? this.occupy(id, id);
    this.pivotX[slot] = pendulum.pivotX;
    this.pivotY[slot] = pendulum.pivotY;
    this.length[slot] = length;
    this.mass[slot] = mass;
    this.gravity[slot] = pendulum.gravity;
    this.damping[slot] = pendulum.damping;
    this.torque[slot] = pendulum.torque;
    this.stiffness[slot] = stiffnessOf(pendulum.gravity, length);
    this.freeDrive[slot] = this.drive[slot] = driveOf(pendulum.torque, mass, length);
    this.inertia[slot] = mass * length * length;
    this.inverseInertia[slot] = 1 / this.inertia[slot];
    this.setShape(slot, vertices, pendulum.radius, vertices.length < 3 ? THINNEST_BOB_CM : 0);
    this.startSeconds[slot] = this.endSeconds[slot] = atSeconds;
    this.velocity[slot] = pendulum.angularVelocity;
    this.setAngle(slot, pendulum.angle);
    return slot;
  }

  addObstacle({ id, vertices, radius }: Obstacle, atSeconds: number): number {
    const slot = this.occupy(id, this.nextObstacleRank++);
    const [origin] = vertices;
    this.obstacleIds.set(slot, id);
    this.pivotX[slot] = origin.x;
    this.pivotY[slot] = origin.y;
    this.setShape(slot, vertices.length === 1 ? DISC : vertices.map((vertex) => minus(vertex, origin)), radius, 0);
    this.startSeconds[slot] = atSeconds;
    this.endSeconds[slot] = TICK_SECONDS;
    this.setAngle(slot, 0);
    return slot;
  }

  remove(slot: number): void {
    this.slotsById.delete(this.idOf(slot));
    this.obstacleIds.delete(slot);
    for (const column of COLUMNS) this[column][slot] = 0;
    this.rank[slot] = VACANT;
    this.shapes[slot] = DISC;
    this.freeSlots.push(slot);
    this.latestRevision++;
    this.ordered = undefined;
  }

  /** The pendulum as it is at the start of its step. */
  pendulumIn(slot: number): Pendulum {
    return {
      id: this.rank[slot],
      pivotX: this.pivotX[slot],
      pivotY: this.pivotY[slot],
      angle: this.angle[slot],
      angularVelocity: this.velocity[slot],
      length: this.length[slot],
      mass: this.mass[slot],
      gravity: this.gravity[slot],
      damping: this.damping[slot],
      torque: this.torque[slot],
      radius: this.radius[slot],
      vertices: this.shapes[slot],
    };
  }

  setAngle(slot: number, angle: number): void {
    scratch.set(angle, 0);
    this.angle[slot] = angle;
    this.sin[slot] = scratch.sin;
    this.cos[slot] = scratch.cos;
  }

  snapshot(): BodiesSnapshot {
    const { slotCount, nextObstacleRank, latestRevision } = this;
    return {
      columns: Object.fromEntries(COLUMNS.map((column) => [column, Array.from(this[column].subarray(0, slotCount))])),
      shapes: [...this.shapes],
      obstacleIds: [...this.obstacleIds],
      freeSlots: [...this.freeSlots],
      nextObstacleRank,
      latestRevision,
    };
  }

  restore(snapshot: BodiesSnapshot): void {
    for (const column of COLUMNS) this[column] = Float64Array.from(snapshot.columns[column]);
    this.shapes = [...snapshot.shapes];
    this.obstacleIds = new Map(snapshot.obstacleIds);
    this.freeSlots = [...snapshot.freeSlots];
    this.nextObstacleRank = snapshot.nextObstacleRank;
    this.latestRevision = snapshot.latestRevision;
    this.slotsById = new Map();
    for (const slot of this.shapes.keys()) if (!this.isVacant(slot)) this.slotsById.set(this.idOf(slot), slot);
    this.ordered = undefined;
  }

  private setShape(slot: number, vertices: Vector[], radius: number, leastSkin: number): void {
    this.shapes[slot] = vertices.length === 0 ? DISC : vertices;
    this.radius[slot] = radius;
    this.skin[slot] = Math.max(radius, leastSkin);
    this.extent[slot] = this.skin[slot] + Math.max(0, ...vertices.map(norm));
    this.revision[slot] = ++this.latestRevision;
  }

  private occupy(id: number | string, rank: number): number {
    const slot = this.freeSlots.pop() ?? this.shapes.push(DISC) - 1;
    if (slot >= this.rank.length) {
      for (const column of COLUMNS) {
        const grown = new Float64Array(Math.max(8, Math.ceil(1.5 * slot)));
        grown.set(this[column]);
        this[column] = grown;
      }
    }
    this.rank[slot] = rank;
    this.slotsById.set(id, slot);
    this.ordered = undefined;
    return slot;
  }

  private order(): { all: number[]; pendulums: number[] } {
    if (!this.ordered) {
      const all = [...this.slotsById.values()].sort((a, b) => this.rank[a] - this.rank[b]);
      this.ordered = { all, pendulums: all.slice(0, this.pendulumCount) };
    }
    return this.ordered;
  }
}
