const MOST_DOUBLINGS = 6;

/**
 * How many heartbeats to wait for an instance. One that is only overloaded would be given up on, get the same work
 * again, and never finish; so each time it is given up on, the next wait is twice as long.
 */
export class AdaptiveTimeout {
  private doublings = 0;
  private promptCount = 0;

  /** A doubling is taken back after so many answers in a row have come in the usual time. */
  constructor(
    private readonly usualBeats: number,
    private readonly promptAnswersToHalve: number,
  ) {}

  /** True if that many are too many, and the wait is to be given up. */
  runsOutAt(beats: number): boolean {
    if (beats <= this.usualBeats * 2 ** this.doublings) return false;
    this.doublings = Math.min(MOST_DOUBLINGS, this.doublings + 1);
    this.promptCount = 0;
    return true;
  }

  noteAnswerAfter(beats: number): void {
    if (this.doublings === 0) return;
    this.promptCount = beats > this.usualBeats ? 0 : this.promptCount + 1;
    if (this.promptCount < this.promptAnswersToHalve) return;
    this.doublings--;
    this.promptCount = 0;
  }
}
