import type { CycleState } from './judging/repeat.js';
import type { Landmark, WholeSwing } from '../../core/model/swings.js';

/** Each landmark is its time, its angle, and 1 for a reversal. */
const FIELD_COUNT = 3;
/** Old ones go so many at a time. */
const BATCH = 4;

/** What is kept of one pendulum's motion since it last jumped. */
export class Track {
  /** Of all its landmarks, and of those since an event last changed its mechanism. */
  count = 0;
  countSinceChange = 0;
  reversalCount = 0;
  /** Since that change: another pendulum has struck it, or its torque has been commanded. */
  isDisturbed = false;
  /** N·m, at its latest landmark since that change. */
  torque: number | undefined;
  /** Since that change. */
  cycles: { hertz: number; states: CycleState[] } | undefined;
  /** Bare numbers, since a scene may have 100,000 tracks. */
  private readonly numbers: number[] = [];

  /** It keeps the latest `keptCount`, and all since `keptFromTime`. */
  add(time: number, angle: number, isReversal: boolean, keptCount: number, keptFromTime: number): void {
    const { numbers } = this;
    const hasSpare = numbers.length >= (keptCount + BATCH) * FIELD_COUNT;
    if (hasSpare && numbers[BATCH * FIELD_COUNT] < keptFromTime) {
      numbers.copyWithin(0, BATCH * FIELD_COUNT);
      for (let count = 0; count < BATCH * FIELD_COUNT; count++) numbers.pop();
    }
    numbers.push(time, angle, Number(isReversal));
    this.count++;
    this.countSinceChange++;
    if (isReversal) this.reversalCount++;
  }

  noteChange(): void {
    this.countSinceChange = 0;
    this.isDisturbed = false;
    this.torque = this.cycles = undefined;
  }

  /** The oldest first. */
  landmarks(): Landmark[] {
    const { numbers } = this;
    const landmarks: Landmark[] = [];
    for (let at = 0; at < numbers.length; at += FIELD_COUNT)
      landmarks.push({ time: numbers[at], angle: numbers[at + 1], isReversal: numbers[at + 2] === 1 });
    return landmarks;
  }

  /** Nothing if it has made so many turns on the way that its start is no longer kept. */
  latestWholeSwing(): WholeSwing | undefined {
    const { numbers } = this;
    const places: number[] = [];
    for (let at = numbers.length - FIELD_COUNT; at >= 0 && places.length < 3; at -= FIELD_COUNT)
      if (numbers[at + 2] === 1) places.push(at);
    if (places.length < 3) return undefined;
    const [end, middle, start] = places;
    const amplitude = Math.abs(numbers[middle + 1] - numbers[start + 1]) / 2;
    return { startTime: numbers[start], period: numbers[end] - numbers[start], amplitude };
  }
}
