import { instantsAround, laterOf, secondsOf, type Instant, type Target } from '../../../core/basics/time.js';
import type { History } from './history.js';
import type { Checkpoint } from './store-interface.js';
import type { Moment, Way } from './past-reader.js';

/** The last instant that a target may turn out to mean. */
export function lastInstantOf(target: Target): Instant {
  return target.seconds === undefined ? target : instantsAround(target.seconds)[1];
}

/** The latest that is not past whichever instant the target turns out to mean. */
export function checkpointFor({ past, retainedFrom }: History, target: Target): Checkpoint {
  const { seconds } = target;
  const latest = past.checkpointBy(lastInstantOf(target));
  if (seconds === undefined || secondsOf(latest.snapshot.world.now) <= seconds) return latest;
  return past.checkpointBy(laterOf(instantsAround(seconds)[0], retainedFrom));
}

/** The way from a checkpoint to a retained time, computed a step at a time. */
export class Journey {
  private readonly checkpoint: Checkpoint;
  private readonly way: Way;
  private readonly lineage: number;
  private readonly present: Instant;

  constructor(
    private readonly history: History,
    private readonly target: Target,
  ) {
    this.lineage = history.head.lineage;
    this.present = history.simulation.now;
    this.checkpoint = checkpointFor(history, target);
    this.way = history.past.wayFrom(this.checkpoint, lastInstantOf(target));
  }

  /** Whether the past that it went through is no longer the simulation's. */
  get isOutdated(): boolean {
    const { history, checkpoint } = this;
    return (
      history.head.lineage !== this.lineage ||
      !history.store.hasCheckpoint(history.name, checkpoint) ||
      history.past.entriesAfter(checkpoint, lastInstantOf(this.target)).at(-1)?.serial !==
        this.way.entries.at(-1)?.serial
    );
  }

  /** Call before anything else may change the past. */
  detach(): void {
    this.way.collisions().takeIntoMemory();
  }

  /** Returns false once it is there. */
  step(): boolean {
    return this.way.replay.stepToGiven(this.target, this.present);
  }

  /** Takes whatever steps are left. */
  finish(): Moment {
    while (this.step());
    return this.way.moment();
  }
}
