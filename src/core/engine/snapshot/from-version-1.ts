// Version 1 held the bodies as the columns that they had in memory, by slot. The names here are that version's.
import type { Vector } from '../../basics/physics/vector.js';
import type { SavedBodies, SavedCoordinates, StoredSnapshot } from './format.js';

interface Bodies1 {
  columns: Record<string, number[]>;
  shapes: Vector[][];
  obstacleIds: [slot: number, id: string][];
  freeSlots: number[];
  nextObstacleRank: number;
  latestRevision: number;
}

type WithBodies<Bodies> = StoredSnapshot & { world: { bodies: Bodies } };

const VACANT = -1;
const FIELDS = ['pivotX', 'pivotY', 'angle', 'length', 'mass', 'gravity', 'damping', 'torque', 'radius'];

export function fromVersion1(snapshot: WithBodies<Bodies1>): WithBodies<SavedBodies> {
  return { ...snapshot, version: 2, world: { ...snapshot.world, bodies: bodiesFrom(snapshot.world.bodies) } };
}

function bodiesFrom({
  columns,
  shapes,
  obstacleIds,
  freeSlots,
  nextObstacleRank,
  latestRevision,
}: Bodies1): SavedBodies {
  const { rank, revision, pivotX, pivotY, radius, startSeconds } = columns;
  const obstacleSlots = new Set(obstacleIds.map(([slot]) => slot));
  const pendulumSlots = [...shapes.keys()].filter((slot) => rank[slot] !== VACANT && !obstacleSlots.has(slot));
  const column = (name: string, slots = pendulumSlots): number[] => slots.map((slot) => columns[name][slot]);
  const coordinatesOf = (slots: number[]): SavedCoordinates => ({
    slot: slots,
    rank: column('rank', slots),
    revision: column('revision', slots),
    homeAngle: column('homeAngle', slots),
    homeVelocity: column('homeVelocity', slots),
    startSeconds: column('startSeconds', slots),
    endSeconds: column('endSeconds', slots),
    drive: column('drive', slots),
    interruptions: column('interruptions', slots),
  });
  return {
    pendulums: {
      ...coordinatesOf(pendulumSlots),
      fields: {
        ...Object.fromEntries(FIELDS.map((name) => [name, column(name)])),
        angularVelocity: column('velocity'),
      },
      shapes: pendulumSlots.filter((slot) => shapes[slot].length > 0).map((slot) => [slot, shapes[slot]]),
      mounts: [],
    },
    obstacles: obstacleIds.map(([slot, id]) => ({
      id,
      slot,
      rank: rank[slot],
      revision: revision[slot],
      origin: { x: pivotX[slot], y: pivotY[slot] },
      vertices: shapes[slot],
      radius: radius[slot],
      startSeconds: startSeconds[slot],
    })),
    parts: [],
    carriages: coordinatesOf([]),
    assemblies: [],
    slotCount: shapes.length,
    freeSlots,
    nextRank: nextObstacleRank,
    latestRevision,
  };
}
