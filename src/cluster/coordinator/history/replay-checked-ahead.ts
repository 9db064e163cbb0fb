// A difference shows only at a mark, but a reader may stop, or take a sample, anywhere before it. So in another
// physics' past a second replay, the scout, keeps a mark ahead. In today's there is none.
import type { Position } from '../../../core/engine/replay.js';
import { NEVER, secondsOf } from '../../../core/basics/time.js';
import {
  Retrace,
  Unfollowable,
  type Difference,
  type Recording,
  type RetraceListener,
} from './replay-across-versions.js';

export class ScoutedRetrace extends Retrace {
  private readonly scout: Retrace | undefined;
  /** How many entries the scout has behind it at its latest mark. */
  private scoutedCount = 0;

  /** `ahead` is the same recording, as far as the end of the last stretch that this will enter. */
  constructor(
    recording: Recording,
    private readonly ahead: Recording,
    listener?: RetraceListener,
  ) {
    super(recording, listener);
    if (this.isInOtherPhysics) this.scout = new Retrace(ahead);
  }

  /** The first that the replay has come to, or is about to. */
  get difference(): Difference | undefined {
    const first = this.scout?.firstDifference;
    return first && (this.entryCount > first.index || secondsOf(this.simulation.now) > first.sameAt)
      ? first
      : undefined;
  }

  override step(target: Position): boolean {
    return this.scoutAhead() || super.step(target);
  }

  /** Returns false if it is far enough. */
  private scoutAhead(): boolean {
    const { scout, ahead } = this;
    if (!scout?.isInOtherPhysics || scout.firstDifference) return false;
    if (this.scoutedCount > this.entryCount || scout.entryCount === ahead.entries.length) return false;
    const index = scout.entryCount;
    try {
      scout.step(NEVER);
    } catch (error) {
      if (!(error instanceof Unfollowable)) throw error;
      scout.firstDifference = error.difference;
    }
    if (scout.entryCount > index && ahead.entries[index].stateHash !== undefined) this.scoutedCount = scout.entryCount;
    return true;
  }
}
