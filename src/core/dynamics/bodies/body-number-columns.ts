import { kernel, type Kernel } from '../../kernel/kernel.js';
import { Table } from '../../kernel/column-table.js';
import { PENDULUM_NUMBERS, type PendulumNumber } from '../../model/pendulum-fields.js';
import { Motion } from '../../basics/physics/body-motion.js';

// prettier-ignore
const BODY_COLUMNS = [
  'rank', 'revision', 'homeAngle', 'homeVelocity', 'stiffness', 'freeDrive', 'pivotInertia', 'inverseInertia', 'skin',
  'extent', 'startSeconds', 'sin', 'cos', 'drive',
  'endSeconds', 'endAngle', 'endVelocity', 'endSin', 'endCos', 'endSquares', 'interruptions',
  'topSpeed', 'topAcceleration', ...PENDULUM_NUMBERS,
] as const;

const LAYOUT = {
  doubles: [...BODY_COLUMNS, 'firstValidSerial', 'low', 'high', 'crossLow', 'crossHigh'],
  integers: ['coordinateIndex', 'isSimpleDisc', 'lone', 'listed', 'order', 'place', 'wide', 'isWide'],
} as const;

const scratch = new Motion();

/**
 * The bodies' numbers, as one typed array a field, indexed by slot, in the kernel's memory. Units are cm, kg and s,
 * except in `given`. This layout is never saved, so it may change freely. The arrays move: keep none across an edit, or
 * across any use of other bodies.
 */
// prettier-ignore
export class Columns {
  private readonly table = new Table(LAYOUT);

  /** A pendulum's id; obstacles rank after all pendulums. Ties break by rank, so that slots never show in a result. */
  get rank(): Float64Array { return this.views.rank; }
  /** Unique to each change from outside. */
  get revision(): Float64Array { return this.views.revision; }
  /** By field, as the user gave them. Those that hot loops read have a name here too. */
  get given(): Record<PendulumNumber, Float64Array> { return this.views; }
  get pivotX(): Float64Array { return this.views.pivotX; }
  get pivotY(): Float64Array { return this.views.pivotY; }
  get length(): Float64Array { return this.views.length; }
  get damping(): Float64Array { return this.views.damping; }
  /** Where stop-and-reset returns to. */
  get homeAngle(): Float64Array { return this.views.homeAngle; }
  get homeVelocity(): Float64Array { return this.views.homeVelocity; }
  /** This and the next three hold for a lone pendulum only. */
  get stiffness(): Float64Array { return this.views.stiffness; }
  /** The angular acceleration from `torque`. */
  get freeDrive(): Float64Array { return this.views.freeDrive; }
  get pivotInertia(): Float64Array { return this.views.pivotInertia; }
  get inverseInertia(): Float64Array { return this.views.inverseInertia; }
  /** The radius that collisions use. */
  get skin(): Float64Array { return this.views.skin; }
  /** From the centre to the farthest point of the surface. */
  get extent(): Float64Array { return this.views.extent; }
  /** 1 for a disc that is in no assembly. */
  get isSimpleDisc(): Int32Array { return this.views.isSimpleDisc; }

  // The leg that the body is on. Its times count from the start of the tick.
  get startSeconds(): Float64Array { return this.views.startSeconds; }
  get angle(): Float64Array { return this.views.angle; }
  get velocity(): Float64Array { return this.views.angularVelocity; }
  get sin(): Float64Array { return this.views.sin; }
  get cos(): Float64Array { return this.views.cos; }
  /** A lone pendulum's `freeDrive`, plus what resting contacts add. */
  get drive(): Float64Array { return this.views.drive; }
  get endSeconds(): Float64Array { return this.views.endSeconds; }
  get endAngle(): Float64Array { return this.views.endAngle; }
  get endVelocity(): Float64Array { return this.views.endVelocity; }
  get endSin(): Float64Array { return this.views.endSin; }
  get endCos(): Float64Array { return this.views.endCos; }
  get endSquares(): Float64Array { return this.views.endSquares; }
  /** How often contacts have cut the body's leg in this tick. */
  get interruptions(): Float64Array { return this.views.interruptions; }
  /** A contact that was foreseen before the one of this number was for a leg that the body is no longer on. */
  get firstValidSerial(): Float64Array { return this.views.firstValidSerial; }
  /** In an assembly: bounds on the coordinate's rates over the leg, and its place among the assembly's. */
  get topSpeed(): Float64Array { return this.views.topSpeed; }
  get topAcceleration(): Float64Array { return this.views.topAcceleration; }
  get coordinateIndex(): Int32Array { return this.views.coordinateIndex; }

  // Lists of slots.
  /** The lone pendulums, for the kernel's loops. */
  get loneList(): Int32Array { return this.views.lone; }
  /** To or from one call of the kernel. */
  get listed(): Int32Array { return this.views.listed; }
  /** The broad phase's bodies, and by slot where each one's box begins. */
  get sweepOrder(): Int32Array { return this.views.order; }
  get boxLow(): Float64Array { return this.views.low; }

  /** The kernel, at work on these columns. */
  get kernel(): Kernel {
    if (!this.table.isInUse) this.table.use();
    return kernel;
  }

  private get views() {
    const { table } = this;
    return table.isInUse ? table.views : table.use();
  }

  isFixed(slot: number): boolean {
    return this.inverseInertia[slot] === 0;
  }

  setAngle(slot: number, angle: number): void {
    scratch.set(angle, 0);
    this.angle[slot] = angle;
    this.sin[slot] = scratch.sin;
    this.cos[slot] = scratch.cos;
  }

  growTo(slotCount: number): void {
    this.table.growTo(slotCount);
  }

  protected clear(slot: number): void {
    const { views } = this;
    for (const column of BODY_COLUMNS) views[column][slot] = 0;
  }
}
