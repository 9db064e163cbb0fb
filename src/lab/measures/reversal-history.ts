import type { CycleState } from './judging/settled-drive-cycles.js';
import type { CycleSamples } from './steady-response.js';
import type { Landmark, WholeSwing } from '../../core/model/swing-types.js';

/** Each landmark is its time, negated unless it is a reversal, and its angle. */
const FIELD_COUNT = 2;
const LEAST_ROOM = 8;
const NO_NUMBERS: number[] = [];

/** What is kept of one pendulum's motion since it last jumped. */
export class Track {
  /** Of all its landmarks, and of those since an event last changed its mechanism. */
  count = 0;
  countSinceChange = 0;
  reversalCount = 0;
  /** Since that change: another pendulum has struck it, or an input has been commanded. */
  isDisturbed = false;
  /** At its first landmark since that change: a lone one's torque; or else its revision, which any of its inputs raises. */
  input: number | undefined;
  /** Since that change. */
  cycles: { hertz: number; states: CycleState[] } | undefined;
  cycleSamples: CycleSamples | undefined;
  /** A ring of bare numbers, since a scene may have 100,000 tracks. */
  private numbers = NO_NUMBERS;
  /** The landmark, counted from 0, that was put first in the ring when it last grew. */
  private ringStart = 0;

  /** It keeps the latest `keptCount`, and all since `keptFromTime`. */
  add(time: number, angle: number, isReversal: boolean, keptCount: number, keptFromTime: number): void {
    const room = this.numbers.length / FIELD_COUNT;
    if (this.heldCount === room) {
      if (room < keptCount) this.growTo(Math.max(LEAST_ROOM, Math.min(keptCount, 2 * room)));
      else if (Math.abs(this.numbers[this.placeOf(this.count)]) >= keptFromTime) this.growTo(2 * room);
    }
    const at = this.placeOf(this.count);
    this.numbers[at] = isReversal ? time : -time;
    this.numbers[at + 1] = angle;
    this.count++;
    this.countSinceChange++;
    if (isReversal) this.reversalCount++;
  }

  noteChange(): void {
    this.countSinceChange = 0;
    this.isDisturbed = false;
    this.input = this.cycles = this.cycleSamples = undefined;
  }

  /** The oldest first. */
  landmarks(): Landmark[] {
    const landmarks: Landmark[] = [];
    for (let index = this.count - this.heldCount; index < this.count; index++) landmarks.push(this.landmarkAt(index));
    return landmarks;
  }

  /** Nothing if it has made so many turns on the way that its start is no longer kept. */
  latestWholeSwing(): WholeSwing | undefined {
    const reversals: Landmark[] = [];
    for (let index = this.count - 1; index >= this.count - this.heldCount && reversals.length < 3; index--) {
      const landmark = this.landmarkAt(index);
      if (landmark.isReversal) reversals.push(landmark);
    }
    if (reversals.length < 3) return undefined;
    const [end, middle, start] = reversals;
    const amplitude = Math.abs(middle.angle - start.angle) / 2;
    return { startTime: start.time, period: end.time - start.time, amplitude };
  }

  private get heldCount(): number {
    return Math.min(this.count - this.ringStart, this.numbers.length / FIELD_COUNT);
  }

  private placeOf(index: number): number {
    return ((index - this.ringStart) * FIELD_COUNT) % this.numbers.length;
  }

  private landmarkAt(index: number): Landmark {
    const at = this.placeOf(index);
    const time = Math.abs(this.numbers[at]);
    // Only this comparison tells 0 from −0.
    return { time, angle: this.numbers[at + 1], isReversal: Object.is(this.numbers[at], time) };
  }

  /** An array that grew by itself would take twice the room. */
  private growTo(room: number): void {
    const numbers = new Array<number>(room * FIELD_COUNT).fill(NaN);
    const oldest = this.count - this.heldCount;
    for (let at = 0, from = this.placeOf(oldest); at < this.numbers.length; at++, from++)
      numbers[at] = this.numbers[from % this.numbers.length];
    [this.numbers, this.ringStart] = [numbers, oldest];
  }
}
