import type { Replay } from '../../engine/replay.js';
import { instantsAround, laterOf, secondsOf, type Instant, type Target } from '../../model/time.js';
import type { History } from './history.js';
import type { Checkpoint, NumberedEntry } from './store-port.js';
import type { Moment } from './past.js';

/** The last instant that a target may turn out to mean. */
export function lastInstantOf(target: Target): Instant {
  return target.seconds === undefined ? target : instantsAround(target.seconds)[1];
}

/** The latest that is not past whichever instant the target turns out to mean. */
export function checkpointFor({ past, retainedFrom }: History, target: Target): Checkpoint {
  const { seconds } = target;
  const latest = past.exactCheckpointBy(lastInstantOf(target), seconds);
  if (seconds === undefined || secondsOf(latest.snapshot.world.now) <= seconds) return latest;
  return past.exactCheckpointBy(laterOf(instantsAround(seconds)[0], retainedFrom), seconds);
}

/** The way from a checkpoint to a retained time, computed a step at a time. */
export class Journey {
  private readonly checkpoint: Checkpoint;
  private readonly entries: NumberedEntry[];
  private readonly replay: Replay;
  private readonly momentAtEnd: () => Required<Moment>;
  private readonly lineage: number;
  private readonly present: Instant;

  constructor(
    private readonly history: History,
    private readonly target: Target,
  ) {
    this.lineage = history.head.lineage;
    this.present = history.simulation.now;
    this.checkpoint = checkpointFor(history, target);
    this.entries = history.past.entriesAfter(this.checkpoint, lastInstantOf(target));
    ({ replay: this.replay, moment: this.momentAtEnd } = history.past.replayFrom(this.checkpoint, this.entries));
  }

  /** Whether the past that it went through is no longer the simulation's. */
  get isOutdated(): boolean {
    const { history, checkpoint } = this;
    return (
      history.head.lineage !== this.lineage ||
      !history.store.hasCheckpoint(history.name, checkpoint) ||
      history.past.entriesAfter(checkpoint, lastInstantOf(this.target)).at(-1)?.serial !== this.entries.at(-1)?.serial
    );
  }

  /** Call before anything else may change the past. */
  detach(): void {
    this.momentAtEnd().collisions.takeIntoMemory();
  }

  /** Returns false once it is there. */
  step(): boolean {
    return this.replay.stepToGiven(this.target, this.present);
  }

  /** Takes whatever steps are left. */
  finish(): Moment {
    while (this.step());
    const moment = this.momentAtEnd();
    const { entryCount } = this.replay;
    const { serial } = entryCount > 0 ? this.entries[entryCount - 1] : this.checkpoint;
    return { ...moment, place: { ...moment.place, serial } };
  }
}
