// Measures a pendulum's latest whole cycle from samples of its motion. A swing runs between reversals: the angular
// velocity crosses zero whatever angle the swing is about, and it is straightest there.

export interface MotionSample {
  time: number;
  angle: number;
  angularVelocity: number;
}

export interface Swing {
  motion: 'swinging' | 'rotating' | 'at-rest' | 'no-whole-swing';
  /** s: of the latest whole swing or, while rotating, of the latest turn. */
  period?: number;
  /** rad: half the range of the latest half swing. Only while swinging. */
  amplitude?: number;
}

/** To and fro, from one reversal to the next but one. */
export interface WholeSwing {
  startTime: number;
  period: number;
  /** rad: half the range of its first half. */
  amplitude: number;
}

/** `period` and `amplitude` are those of the latest swing. */
export interface Measures extends Swing {
  firstSwing?: WholeSwing;
  /** With the option `everySwing`. */
  swings?: WholeSwing[];
  /** For a driven pendulum: the drive's cycles after which its motion repeats at the end, or 0 if it does not. */
  repeatCycles?: number;
  /** s: how long those take. */
  repeatPeriod?: number;
}

/** What happened between two samples. */
export interface Path {
  before: MotionSample;
  /** The second sample's time; or that of an impact, where the velocity jumps and `at` ends. */
  endTime: number;
  hasImpact: boolean;
  at(time: number): MotionSample;
  /** A more exact path for the part that matters, if one can be had. */
  narrowed?: () => Path | undefined;
}

export type PathFinder = (before: MotionSample, after: MotionSample) => Path;

const TURN_RAD = 2 * Math.PI;
/** Slower than this is the tremor of a resting bob. */
const LEAST_RAD_PER_SECOND = 1e-5;
const REST_SECONDS = 0.1;
/** A path is nearly straight, so each round gains about three digits. */
const ROOT_ROUNDS = 5;
/** They narrow a tick to 10⁻¹² s. */
const HALVINGS = 34;

/** Whether a meter learns nothing from a sample but its time, given the one before. */
export function isUneventful(angleBefore: number, velocityBefore: number, angle: number, velocity: number): boolean {
  return (
    velocityBefore * velocity > 0 &&
    Math.abs(velocityBefore) >= LEAST_RAD_PER_SECOND &&
    Math.abs(velocity) >= LEAST_RAD_PER_SECOND &&
    turnsOf(angleBefore) === turnsOf(angle)
  );
}

const turnsOf = (angle: number): number => Math.floor(angle * (1 / TURN_RAD));

export class SwingMeter {
  // The latest sample, as plain fields, since most samples are only compared and dropped.
  private time = NaN;
  private angle = NaN;
  private velocity = NaN;
  private turns = NaN;
  private startTime = NaN;
  private movingTime = -Infinity;
  private direction = 0;
  /** Where the velocity last changed sign. It is a reversal once the bob gathers speed. */
  private crossing: Path | undefined;
  private readonly reversals: Path[] = [];
  private reversalCount = 0;
  /** Through the bottom, since the latest reversal. */
  private readonly passes: { path: Path; turns: number }[] = [];

  constructor(private readonly pathOf: PathFinder = interpolatedPath) {}

  add(time: number, angle: number, velocity: number): void {
    const turns = turnsOf(angle);
    const isMoving = Math.abs(velocity) >= LEAST_RAD_PER_SECOND;
    const isNewDirection = isMoving && velocity * this.direction <= 0;
    const hasCrossed = velocity * this.velocity <= 0 && velocity !== 0;
    if (Number.isNaN(this.time)) {
      this.startTime = time;
    } else if (isNewDirection || hasCrossed || turns !== this.turns) {
      const before = { time: this.time, angle: this.angle, angularVelocity: this.velocity };
      const path = this.pathOf(before, { time, angle, angularVelocity: velocity });
      if (hasCrossed || (isNewDirection && path.hasImpact)) this.crossing = path;
      if (isNewDirection) this.noteReversal();
      else if (turns !== this.turns) keepLatest(this.passes, 2, { path, turns: Math.max(turns, this.turns) });
    }
    if (isNewDirection) this.direction = Math.sign(velocity);
    if (isMoving) this.movingTime = time;
    this.time = time;
    this.angle = angle;
    this.velocity = velocity;
    this.turns = turns;
  }

  /** How many have ended, each where the next begins. */
  get wholeSwingCount(): number {
    return Math.max(0, (this.reversalCount - 1) >> 1);
  }

  /** Call it just as that count has risen. */
  latestWholeSwing(): WholeSwing {
    const [start, middle, end] = this.reversals.map(bestOf).map(reversalOn);
    return {
      startTime: start.time,
      period: end.time - start.time,
      amplitude: Math.abs(middle.angle - start.angle) / 2,
    };
  }

  read(): Swing {
    const { passes, reversals } = this;
    const isMoving = this.movingTime === this.time;
    if (isMoving && passes.length === 2 && passes[0].turns !== passes[1].turns) {
      const [start, end] = passes.map(({ path, turns }) =>
        rootOf(bestOf(path), ({ angle }) => angle - turns * TURN_RAD),
      );
      return { motion: 'rotating', period: (end.time - start.time) / Math.abs(passes[1].turns - passes[0].turns) };
    }
    if (reversals.length === 3) {
      const [start, middle, end] = reversals.map(bestOf).map(reversalOn);
      const period = end.time - start.time;
      const isRecent = this.time - end.time < 2 * period;
      if (isRecent) return { motion: 'swinging', period, amplitude: Math.abs(end.angle - middle.angle) / 2 };
    }
    // A run may end just as the bob turns round, so one slow sample is not rest.
    const isAtRest = this.time > this.startTime && this.time - this.movingTime >= REST_SECONDS;
    return { motion: isAtRest ? 'at-rest' : 'no-whole-swing' };
  }

  private noteReversal(): void {
    const { crossing } = this;
    // A bob that is let go starts at the end of a swing; one that is struck at rest does not.
    const isRelease = crossing?.before.time === this.startTime && !crossing.hasImpact;
    if (crossing && (this.direction !== 0 || isRelease)) {
      keepLatest(this.reversals, 3, crossing);
      this.reversalCount++;
    }
    this.crossing = undefined;
    while (this.passes.pop());
  }
}

const bestOf = (path: Path): Path => path.narrowed?.() ?? path;

function keepLatest<Item>(items: Item[], count: number, item: Item): void {
  if (items.length === count) for (let index = 1; index < count; index++) items[index - 1] = items[index];
  items[Math.min(items.length, count - 1)] = item;
}

/** A bob that is struck at rest turns round at the blow, whatever its tremor did before. */
function reversalOn(path: Path): MotionSample {
  const end = path.at(path.endTime);
  const isAtRest = [path.before, end].every(({ angularVelocity }) => Math.abs(angularVelocity) < LEAST_RAD_PER_SECOND);
  return path.hasImpact && isAtRest ? end : rootOf(path, ({ angularVelocity }) => angularVelocity);
}

/** By false position. With no change of sign on the path, the impact at its end made it. */
function rootOf(path: Path, valueOf: (sample: MotionSample) => number): MotionSample {
  let [early, late] = [path.before, path.at(path.endTime)];
  if (valueOf(early) * valueOf(late) > 0 || valueOf(late) === 0) return late;
  let root = early;
  for (let round = 0; round < ROOT_ROUNDS && valueOf(root) !== 0; round++) {
    root = path.at(early.time + ((late.time - early.time) * valueOf(early)) / (valueOf(early) - valueOf(late)));
    if (valueOf(root) * valueOf(early) > 0) early = root;
    else late = root;
  }
  return root;
}

/**
 * The sliver of a motion in which it turns round or, if it does not, passes the bottom. That is all that a meter asks of
 * a path, so the motion need not be kept. It is found by halving, since dry friction puts a corner at a reversal.
 */
export function narrowedPath(
  motionAt: (time: number) => MotionSample,
  before: MotionSample,
  after: MotionSample,
  impactTime: number,
): Path {
  const hasImpact = impactTime <= after.time;
  let [early, late] = [before, motionAt(Math.min(impactTime, after.time))];
  const isPast = ({ angle, angularVelocity }: MotionSample): boolean =>
    before.angularVelocity * after.angularVelocity <= 0
      ? angularVelocity * after.angularVelocity > 0
      : turnsOf(angle) !== turnsOf(before.angle);
  const isStruckAtRest = hasImpact && Math.abs(late.angularVelocity) < LEAST_RAD_PER_SECOND;
  for (let round = 0; round < HALVINGS && !isStruckAtRest; round++) {
    const middle = motionAt((early.time + late.time) / 2);
    if (isPast(middle)) late = middle;
    else early = middle;
  }
  return { ...interpolatedPath(early, late), hasImpact };
}

/** The cubic that has both samples' angles and velocities. */
export function interpolatedPath(before: MotionSample, after: MotionSample): Path {
  const seconds = after.time - before.time;
  const [rise, first, last] = [after.angle - before.angle, before.angularVelocity, after.angularVelocity];
  const square = 3 * rise - (2 * first + last) * seconds;
  const cube = (first + last) * seconds - 2 * rise;
  return {
    before,
    endTime: after.time,
    hasImpact: false,
    at(time) {
      const share = seconds > 0 ? (time - before.time) / seconds : 0;
      const angle = before.angle + share * (first * seconds + share * (square + share * cube));
      return { time, angle, angularVelocity: first + share * (last - first) };
    },
  };
}
