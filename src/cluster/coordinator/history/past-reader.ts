import type { Position } from '../../../core/engine/replay.js';
import { Simulation } from '../../../core/engine/simulation.js';
import type { StoredSnapshot } from '../../../core/engine/snapshot/format.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { compareInstants, NEVER, secondsOf } from '../../../core/basics/time.js';
import { PHYSICS_VERSION } from '../../../core/dynamics/physics-version.js';
import { collisionsEndingAt, storedCollisions, type PastCollisions } from './past-collisions.js';
import { differenceWarning, type Difference, type Recording, type RetraceListener } from './replay-across-versions.js';
import { ScoutedRetrace } from './replay-checked-ahead.js';
import type { Checkpoint, NumberedEntry, Saved, Store } from './store-interface.js';

/** A simulation as it was at some moment, made anew. */
export interface Moment {
  simulation: Simulation;
  collisions: PastCollisions;
  /** Where it stands in the journal; absent if the journal does not lead to it. */
  place?: { serial: number; storedCollisionCount: number };
  /** From what another physics version recorded. The simulation's warnings tell of it too. */
  difference?: Difference;
}

export type PlacedMoment = Moment & Required<Pick<Moment, 'place'>>;

export interface Way {
  replay: ScoutedRetrace;
  entries: NumberedEntry[];
  collisions: () => PastCollisions;
  /** For when the replay has arrived. */
  moment: () => PlacedMoment;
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

  entriesAfter({ serial }: Checkpoint, upTo: Position): NumberedEntry[] {
    const unwritten = this.unwritten.filter(({ at }) => compareInstants(at, upTo) <= 0);
    return [...this.store.entriesAfter(this.name, serial, upTo), ...unwritten];
  }

  markOf({ serial, snapshot }: Checkpoint): NumberedEntry | undefined {
    return this.store.entriesAfter(this.name, serial - 1, snapshot.world.now).find((entry) => entry.serial === serial);
  }

  /** What a replay from the checkpoint needs. With another physics, that goes on to the end of the last stretch. */
  recordingFrom(origin: Checkpoint, upTo: Position): Omit<Recording, 'entries'> & { entries: NumberedEntry[] } {
    if (origin.physicsVersion === PHYSICS_VERSION)
      return { origin, entries: this.entriesAfter(origin, upTo), checkpoints: new Map() };
    const later = this.store.checkpointsAfter(this.name, origin.serial, upTo);
    const beyond = later.find(({ at }) => compareInstants(at, upTo) > 0);
    const entries = this.entriesAfter(origin, beyond?.at ?? NEVER);
    const readers = new Map(later.map(({ serial, read }) => [serial, read]));
    const checkpoints = new Map<number, () => Checkpoint>();
    entries.forEach(({ serial }, index) => {
      const read = readers.get(serial);
      if (read) checkpoints.set(index, read);
    });
    return { origin, entries, checkpoints };
  }

  /** All is read at once, so that what happens to the simulation meanwhile does not show in the replay. */
  replayFrom(
    checkpoint: Checkpoint,
    upTo: Position,
    listener?: RetraceListener,
  ): { replay: ScoutedRetrace; entries: NumberedEntry[] } {
    const ahead = this.recordingFrom(checkpoint, upTo);
    const entries = ahead.entries.filter(({ at }) => compareInstants(at, upTo) <= 0);
    const checkpoints = new Map([...ahead.checkpoints].filter(([index]) => index < entries.length));
    return { replay: new ScoutedRetrace({ ...ahead, entries, checkpoints }, ahead, listener), entries };
  }

  /** The same, to go on from. */
  wayFrom(checkpoint: Checkpoint, upTo: Position): Way {
    const logAt = ({ control }: StoredSnapshot) => ({
      storedCollisionCount: control.collisionCount,
      collisions: storedCollisions(this.store, this.name, control.collisionCount),
    });
    let log = logAt(checkpoint.snapshot);
    const { replay, entries } = this.replayFrom(checkpoint, upTo, {
      onNews: (news) => news.collisions.forEach((collision) => log.collisions.push(collision)),
      onStretch(_, { snapshot }) {
        if (snapshot) log = logAt(snapshot);
      },
    });
    const moment = (): PlacedMoment => {
      const { simulation, entryCount, difference } = replay;
      const { collisions, storedCollisionCount } = log;
      if (difference) simulation.warn(differenceWarning(difference));
      const { serial } = entryCount > 0 ? entries[entryCount - 1] : checkpoint;
      return { simulation, collisions, place: { serial, storedCollisionCount }, difference };
    };
    return { replay, entries, moment, collisions: () => log.collisions };
  }

  momentAt(at: Position): PlacedMoment {
    const { replay, moment } = this.wayFrom(this.checkpointBy(at), at);
    replay.runTo(at);
    return moment();
  }

  momentOf({ checkpoint, collisions }: Saved): Moment {
    const { serial, snapshot } = checkpoint;
    const { collisionCount } = snapshot.control;
    const isInJournal = this.store.hasCheckpoint(this.name, checkpoint);
    return {
      simulation: Simulation.restore(snapshot),
      collisions: collisionsEndingAt(collisionCount, collisions),
      place: isInJournal ? { serial, storedCollisionCount: collisionCount } : undefined,
    };
  }
}
