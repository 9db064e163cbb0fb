// Working memory, which all mechanisms share so that it stays in the processor's cache. Nothing in it outlives the call
// from outside that filled it. The arrays are replaced when a larger mechanism is built.

/** The most terms of a speed's series, which is the order of the coordinate's. */
export const MOST_TERMS = 20;
/** From one series to the next. Term k is the factor of tᵏ, with t in seconds from the start of the piece. */
export const STRIDE = MOST_TERMS + 1;

const NONE: Float64Array = new Float64Array(0);

// prettier-ignore
const BY_COORDINATE = [
  'position', 'velocity', 'sin', 'cos', 'steady', 'way', 'freedom', 'inverse', 'residual', 'solution', 'smooth', 'slack',
  'armX', 'armY', 'pivotX', 'pivotY', 'belowX', 'belowY', 'pullX', 'pullY', 'pullMomentX', 'pullMomentY',
  'topSpeed', 'topAcceleration', 'slipSeconds',
] as const;
const SERIES_BY_COORDINATE = ['speeds', 'sines', 'cosines', 'loadsX', 'loadsY', 'waves', 'squares', 'holds'] as const;
const SERIES_BY_SPRING = ['spansX', 'spansY', 'lengths', 'tensions'] as const;

class Scratch {
  /** The pose: the state at one moment. A cart's sine is 0 and its cosine 1. */
  position = NONE;
  velocity = NONE;
  sin = NONE;
  cos = NONE;
  /** The generalised force that is constant over the step; for a servo, its acceleration. */
  steady = NONE;
  /** Of a rough joint: the sign of its speed over the piece, or 0 while it has none. */
  way = NONE;

  /** See mass-matrix.ts. */
  freedom = NONE;
  rows = NONE;
  factors = NONE;
  inverse = NONE;
  residual = NONE;
  solution = NONE;
  /** See series/sticking.ts. */
  smooth = NONE;
  slack = NONE;

  /** One term each; see series/expansion.ts. */
  armX = NONE;
  armY = NONE;
  pivotX = NONE;
  pivotY = NONE;
  belowX = NONE;
  belowY = NONE;
  /** The springs' force on a link, and the same with each spring's share multiplied by its reach. */
  pullX = NONE;
  pullY = NONE;
  pullMomentX = NONE;
  pullMomentY = NONE;

  /** Series, by coordinate. */
  speeds = NONE;
  sines = NONE;
  cosines = NONE;
  loadsX = NONE;
  loadsY = NONE;
  waves = NONE;
  /** Of the joint's speed. */
  squares = NONE;
  /** The force that keeps a stuck joint still. */
  holds = NONE;

  /** Series, by spring: from its first end to its second, that span's length, and the tension for each cm of it. */
  spansX = NONE;
  spansY = NONE;
  lengths = NONE;
  tensions = NONE;

  /** By order: the largest term of any series, in radians or the like. */
  readonly sizes = new Float64Array(STRIDE);

  /** Over the flight so far. */
  topSpeed = NONE;
  topAcceleration = NONE;
  slipSeconds = NONE;

  makeRoom(coordinateCount: number, springCount: number, entryCount: number): void {
    this.grow(BY_COORDINATE, coordinateCount);
    this.grow(SERIES_BY_COORDINATE, coordinateCount * STRIDE);
    this.grow(SERIES_BY_SPRING, springCount * STRIDE);
    this.grow(['rows', 'factors'], entryCount);
  }

  private grow(names: readonly Exclude<keyof Scratch, 'sizes' | 'makeRoom'>[], length: number): void {
    if (this[names[0]].length < length) for (const name of names) this[name] = new Float64Array(2 * length);
  }
}

export const scratch = new Scratch();
