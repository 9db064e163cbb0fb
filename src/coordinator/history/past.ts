import { Replay, type Position } from '../../engine/replay.js';
import { Simulation } from '../../engine/simulation.js';
import { PendulumError, refusal } from '../../model/errors.js';
import { compareInstants, secondsOf } from '../../model/time.js';
import { PHYSICS_VERSION } from '../../dynamics/version.js';
import { collisionsEndingAt, storedCollisions, type PastCollisions } from './past-collisions.js';
import type { Checkpoint, NumberedEntry, Saved, Store } from './store-port.js';

/** A simulation as it was at some moment, made anew. */
export interface Moment {
  simulation: Simulation;
  collisions: PastCollisions;
  /** Where it stands in the journal; absent if the journal does not lead to it. */
  place?: { serial: number; storedCollisionCount: number };
}

export const momentOfLoading = (simulation: Simulation): Moment => ({ simulation, collisions: collisionsEndingAt(0) });

/** Reads one simulation's past: what the store has, and the entries that it has yet to be given. */
export class Past {
  constructor(
    private readonly store: Store,
    private readonly name: string,
    private readonly unwritten: readonly NumberedEntry[],
  ) {}

  checkpointBy(at: Position): Checkpoint {
    const checkpoint = this.store.checkpointBy(this.name, at);
    if (checkpoint) return checkpoint;
    throw new PendulumError(
      'INTERNAL',
      `the store has no checkpoint of simulation "${this.name}" by ${secondsOf(at)} s`,
    );
  }

  /** The same, for a result that must be exactly what it was. */
  exactCheckpointBy(at: Position, askedSeconds = secondsOf(at)): Checkpoint {
    const checkpoint = this.checkpointBy(at);
    if (checkpoint.physicsVersion === PHYSICS_VERSION) return checkpoint;
    throw refusal(
      `${askedSeconds} s was computed with physics version ${checkpoint.physicsVersion}, which version ${PHYSICS_VERSION} cannot repeat`,
    );
  }

  entriesAfter({ serial }: Checkpoint, upTo: Position): NumberedEntry[] {
    const unwritten = this.unwritten.filter(({ at }) => compareInstants(at, upTo) <= 0);
    return [...this.store.entriesAfter(this.name, serial, upTo), ...unwritten];
  }

  momentAt(
    at: Position,
    checkpoint = this.checkpointBy(at),
    entries = this.entriesAfter(checkpoint, at),
  ): Required<Moment> {
    const { replay, moment } = this.replayFrom(checkpoint, entries);
    replay.runTo(at);
    return moment();
  }

  /** `moment` is for when the replay has been through all the entries. */
  replayFrom(checkpoint: Checkpoint, entries: NumberedEntry[]): { replay: Replay; moment: () => Required<Moment> } {
    const storedCollisionCount = checkpoint.snapshot.control.collisionCount;
    const collisions = storedCollisions(this.store, this.name, storedCollisionCount);
    const replay = new Replay(Simulation.restore(checkpoint.snapshot), entries, {
      onNews: (news) => news.collisions.forEach((collision) => collisions.push(collision)),
    });
    const place = { serial: entries.at(-1)?.serial ?? checkpoint.serial, storedCollisionCount };
    return { replay, moment: () => ({ simulation: replay.simulation, collisions, place }) };
  }

  momentOf({ checkpoint, collisions }: Saved): Moment {
    const { serial, snapshot, physicsVersion } = checkpoint;
    const { collisionCount } = snapshot.control;
    const isInJournal = physicsVersion === PHYSICS_VERSION && this.store.hasCheckpoint(this.name, checkpoint);
    return {
      simulation: Simulation.restore(snapshot),
      collisions: collisionsEndingAt(collisionCount, collisions),
      place: isInJournal ? { serial, storedCollisionCount: collisionCount } : undefined,
    };
  }
}
