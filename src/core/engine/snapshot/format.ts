// What a snapshot holds: the state, and nothing that follows from it. Whatever a release would misread or
// ignore needs a new version. A new field's upgrader has nothing to do, since one that is absent has its default.
import type { PipelineSnapshot } from '../../collision/pipeline.js';
import type { Mount } from '../../dynamics/bodies/mechanism-membership.js';
import type { Place } from '../../dynamics/bodies/body-slot-registry.js';
import type { Ledger } from '../../basics/physics/energy-ledger.js';
import type { Accessory } from '../../dynamics/mechanism.js';
import type { PendulumNumber } from '../../model/pendulum-fields.js';
import type { Obstacle, Scenario } from '../../model/scenario.js';
import type { Instant } from '../../basics/time.js';
import type { Vector } from '../../basics/physics/vector.js';
import type { Control } from '../run-status.js';
import type { EventQueueSnapshot } from '../events/event-queue.js';
import type { LoopSnapshot } from '../control-loop/snapshot-format.js';
import type { Numbers } from '../../model/part-fields.js';
import type { Role } from '../../dynamics/bodies/pendulum-fittings.js';
import type { Parameters } from '../../model/force.js';
import type { Peg } from '../../model/peg.js';

export const SNAPSHOT_VERSION = 3;

/** Of pendulums and carriages alike: a list for each property, with an item for each body. */
export interface SavedCoordinates {
  /** The number by which contacts name the body. */
  slot: number[];
  rank: number[];
  revision: number[];
  homeAngle: number[];
  homeVelocity: number[];
  /** The leg that it is on, which is planned again from its start. */
  startSeconds: number[];
  endSeconds: number[];
  /** A lone pendulum's angular acceleration from its torque and resting contacts. */
  drive: number[];
  interruptions: number[];
}

export interface SavedPendulums extends SavedCoordinates {
  /** At the start of the leg. */
  fields: Partial<Record<PendulumNumber, number[]>>;
  /** Of those that have one. */
  shapes: [slot: number, vertices: Vector[]][];
  mounts: [slot: number, mount: Mount][];
  /** Absent if none has any. */
  partFields?: [slot: number, numbers: Numbers][];
}

/** Its vertices count from `origin`. */
export interface SavedObstacle extends Obstacle, Place {
  origin: Vector;
  revision: number;
  startSeconds: number;
}

export interface SavedBodies {
  pendulums: SavedPendulums;
  obstacles: SavedObstacle[];
  /** With the places of a slide's carriage and stops. */
  parts: { part: Accessory; places: Place[] }[];
  carriages: SavedCoordinates;
  /** The slots of pendulums' winches, stretches and stops, with the first two's state at the start of the leg. */
  fittings?: SavedCoordinates & { owner: number[]; role: Role[]; position: number[]; velocity: number[] };
  pegs?: readonly Peg[];
  /** The parts' own states that are no field of a body, unless they are 0. */
  ownStates?: [slot: number, field: string, value: number][];
  /** The parts' own states that stop-and-reset returns to, unless they are 0. */
  ownHomes?: [slot: number, field: string, value: number][];
  /** `step` is its saved leg, and absent for one of no length. */
  assemblies: { lead: number; step?: number[] }[];
  slotCount: number;
  freeSlots: number[];
  nextRank: number;
  latestRevision: number;
}

export interface WorldSnapshot {
  now: Instant;
  hasBegun: boolean;
  bodies: SavedBodies;
  /** A term that is absent is 0. */
  ledger: Partial<Ledger>;
  pipeline: PipelineSnapshot;
  /** Absent if there are none. */
  parameters?: Parameters;
}

export interface SimulationSnapshot {
  version: typeof SNAPSHOT_VERSION;
  scenario: Scenario;
  control: Control;
  world: WorldSnapshot;
  events: EventQueueSnapshot;
  loop?: LoopSnapshot;
}

/** What every version has, and so all that may be read of a stored snapshot without upgrading it. */
export interface StoredSnapshot {
  /** Absent in version 1. */
  version?: number;
  control: Control;
  world: { now: Instant };
}
