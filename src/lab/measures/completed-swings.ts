import type { WholeSwing } from '../../core/model/swing-types.js';

const NONE = -1;

/** Pendulums' whole swings by id, so that they outlast a meter's record, which a jump ends. */
export class WholeSwings {
  /** Four for each swing, of which the last is where the same pendulum's swing before it begins. */
  private readonly numbers: number[] = [];
  private readonly latestAt = new Map<number, number>();

  has(id: number): boolean {
    return this.latestAt.has(id);
  }

  add(id: number, { startTime, period, amplitude }: WholeSwing): void {
    const at = this.numbers.length;
    this.numbers.push(startTime, period, amplitude, this.latestAt.get(id) ?? NONE);
    this.latestAt.set(id, at);
  }

  /** The first first. */
  of(id: number): WholeSwing[] {
    const { numbers } = this;
    const swings: WholeSwing[] = [];
    for (let at = this.latestAt.get(id) ?? NONE; at !== NONE; at = numbers[at + 3])
      swings.push({ startTime: numbers[at], period: numbers[at + 1], amplitude: numbers[at + 2] });
    return swings.reverse();
  }
}
