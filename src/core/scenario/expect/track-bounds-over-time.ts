// Follows an angle or a position through a span of time, against a band.
//
// It is shown the motion as stretches, with no impact and no edit inside one. Looking at their ends would miss what
// happens at a reversal. So a stretch is halved for as long as its bound on the acceleration leaves room for something
// that matters between the points seen so far. Near an extreme that is a few dozen looks, and elsewhere none.
import type { BodyId } from '../../model/control-loop-types.js';

/** `seconds` count from the stretch's `baseSeconds`, which keeps them exact late in a long run. */
export interface Point {
  seconds: number;
  value: number;
  rate: number;
}

export interface Stretch {
  baseSeconds: number;
  start: Point;
  end: Point;
  /** A bound on the size of the value's second derivative. */
  acceleration: number;
  /** 1/s: how fast its motion can change. */
  pace: number;
  at(seconds: number): Point;
}

export interface Extreme {
  value: number;
  time: number;
}

/** rad or cm. An extreme is found to this, and of equal ones the first counts. */
const RESOLUTION = 1e-11;
const SHORTEST_SECONDS = 1e-12;
/** Over so little of a cycle a value moves no faster than at the ends, which spares halving a body that is at rest. */
const SHORT_PHASE_RAD = 0.1;

const resolutionAt = (value: number): number => RESOLUTION + 4 * Number.EPSILON * Math.abs(value);

/** How far the value can go beyond both points, between them. */
function strayOf({ acceleration, pace }: Stretch, early: Point, late: Point): number {
  const seconds = late.seconds - early.seconds;
  const fromChord = 0.125 * acceleration * seconds * seconds;
  if (seconds * pace > SHORT_PHASE_RAD) return fromChord;
  return Math.min(fromChord, (Math.abs(early.rate) + Math.abs(late.rate)) * seconds);
}

/** No acceleration within the bound could bring it to a halt between the two, so its extremes are at them. */
function goesOneWay({ acceleration }: Stretch, early: Point, late: Point): boolean {
  return early.rate * late.rate > 0 && Math.abs(early.rate + late.rate) > acceleration * (late.seconds - early.seconds);
}

/** The highest value or, with a `sign` of −1, the lowest. */
class Peak implements Extreme {
  value: number;
  time = NaN;

  constructor(private readonly sign: 1 | -1) {
    this.value = -sign * Infinity;
  }

  see(stretch: Stretch): void {
    this.note(stretch, stretch.start);
    this.note(stretch, stretch.end);
    this.search(stretch, stretch.start, stretch.end);
  }

  private isBeatenBy(value: number): boolean {
    return this.sign * (value - this.value) > resolutionAt(value);
  }

  private note({ baseSeconds }: Stretch, { seconds, value }: Point): void {
    if (!this.isBeatenBy(value)) return;
    this.value = value;
    this.time = baseSeconds + seconds;
  }

  private search(stretch: Stretch, early: Point, late: Point): void {
    const { sign } = this;
    const reach = sign * (Math.max(sign * early.value, sign * late.value) + strayOf(stretch, early, late));
    if (!this.isBeatenBy(reach) || late.seconds - early.seconds < SHORTEST_SECONDS) return;
    if (goesOneWay(stretch, early, late)) return;
    const middle = stretch.at((early.seconds + late.seconds) / 2);
    this.note(stretch, middle);
    // The more promising half first, which leaves less to do in the other.
    const isLateFirst = sign * middle.rate > 0;
    if (isLateFirst) this.search(stretch, middle, late);
    this.search(stretch, early, middle);
    if (!isLateFirst) this.search(stretch, middle, late);
  }
}

export class BandMeter {
  readonly lowest = new Peak(-1);
  readonly highest = new Peak(1);
  /** When it was last outside the band, or not there at all. */
  lastOutsideTime: number | undefined;
  isOutsideAtLast = false;
  /** When the body was first not there. */
  missingTime: number | undefined;

  constructor(
    readonly id: BodyId,
    readonly min: number,
    readonly max: number,
    /** They cost more than all else. */
    private readonly findsExtremes = true,
  ) {}

  see(stretch: Stretch): void {
    if (this.findsExtremes) {
      this.lowest.see(stretch);
      this.highest.see(stretch);
    }
    this.isOutsideAtLast = this.isOutside(stretch.end.value);
    const seconds = this.lastOutside(stretch, stretch.start, stretch.end);
    if (seconds !== undefined) this.lastOutsideTime = stretch.baseSeconds + seconds;
  }

  seeNothing(fromTime: number, toTime: number): void {
    this.missingTime ??= fromTime;
    this.lastOutsideTime = toTime;
  }

  private isOutside(value: number, stray = 0): boolean {
    return Math.max(this.min - value, value - this.max) + stray > resolutionAt(value);
  }

  private lastOutside(stretch: Stretch, early: Point, late: Point): number | undefined {
    if (this.isOutside(late.value)) return late.seconds;
    const stray = strayOf(stretch, early, late);
    if (!this.isOutside(early.value, stray) && !this.isOutside(late.value, stray)) return undefined;
    if (late.seconds - early.seconds < SHORTEST_SECONDS) return this.isOutside(early.value) ? early.seconds : undefined;
    const middle = stretch.at((early.seconds + late.seconds) / 2);
    return this.lastOutside(stretch, middle, late) ?? this.lastOutside(stretch, early, middle);
  }
}
