// Between the bodies in memory and the bodies in a snapshot.
import { assemble, presentAccessory } from '../../dynamics/assembly/group-joined-bodies.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { BLANK_PENDULUM, numberOf } from '../../dynamics/bodies/blank-pendulum.js';
import { planLeg } from '../../dynamics/lone/legs.js';
import { PENDULUM_NUMBERS } from '../../model/pendulum-fields.js';
import type { SavedBodies, SavedCoordinates, SavedPendulums } from './format.js';
import { nested, READING_FIELDS } from '../../model/part-fields.js';
import type { Fittings } from '../../dynamics/bodies/pendulum-fittings.js';

// prettier-ignore
const PROPERTIES = [
  'rank', 'revision', 'homeAngle', 'homeVelocity', 'startSeconds', 'endSeconds', 'drive', 'interruptions',
] as const satisfies (keyof SavedCoordinates)[];

export function savedBodies(bodies: Bodies): SavedBodies {
  const { pendulumSlots, shapes, rank, rails, startSeconds, endSeconds } = bodies;
  const partFields: NonNullable<SavedPendulums['partFields']> = [];
  for (const slot of pendulumSlots) {
    const numbers = bodies.partFieldsIn(slot);
    if (numbers) partFields.push([slot, numbers]);
  }
  const ownHomes = bodies.ownStates.list('home');
  const ownStates = bodies.ownStates.list('start').filter(([, field]) => !READING_FIELDS.includes(field));
  return {
    pendulums: {
      ...savedCoordinates(bodies, pendulumSlots),
      fields: Object.fromEntries(PENDULUM_NUMBERS.map((field) => [field, picked(bodies.given[field], pendulumSlots)])),
      shapes: pendulumSlots.filter((slot) => shapes[slot].length > 0).map((slot) => [slot, shapes[slot]]),
      mounts: [...bodies.mounts],
      ...(partFields.length > 0 && { partFields }),
    },
    obstacles: bodies.slots.slice(pendulumSlots.length).map((slot) => ({
      id: String(bodies.idOf(slot)),
      slot,
      rank: rank[slot],
      revision: bodies.revision[slot],
      origin: { x: bodies.pivotX[slot], y: bodies.pivotY[slot] },
      vertices: shapes[slot],
      radius: bodies.given.radius[slot],
      startSeconds: startSeconds[slot],
    })),
    parts: [...bodies.accessories.values()].map((part) => {
      const carriage = part.slide && bodies.carriageOf(part.id);
      const slots = carriage === undefined ? [] : [carriage, ...(rails.get(carriage)?.stops ?? [])];
      return { part: presentAccessory(bodies, part), places: slots.map((slot) => ({ slot, rank: rank[slot] })) };
    }),
    carriages: savedCoordinates(bodies, [...rails.keys()]),
    ...(bodies.fittings.size > 0 && { fittings: savedFittings(bodies) }),
    ...(bodies.pegs.length > 0 && { pegs: bodies.pegs }),
    ...(ownStates.length > 0 && { ownStates }),
    ...(ownHomes.length > 0 && { ownHomes }),
    assemblies: bodies.allAssemblies().map((assembly) => {
      const [lead] = assembly.slots;
      return {
        lead,
        ...(endSeconds[lead] > startSeconds[lead] && { step: assembly.saveLeg() }),
      };
    }),
    slotCount: bodies.slotCount,
    freeSlots: [...bodies.freeSlots],
    nextRank: bodies.nextRank,
    latestRevision: bodies.latestRevision,
  };
}

/** Into new bodies, whose `tick` has been set. */
export function restoreBodies(bodies: Bodies, saved: SavedBodies): void {
  const { pendulums, carriages, fittings, pegs = [] } = saved;
  bodies.setting = { ...bodies.setting, pegs };
  bodies.reserve(saved.slotCount);
  putPendulums(bodies, pendulums, fittings);
  for (const obstacle of saved.obstacles)
    bodies.revision[bodies.placeObstacle(obstacle, obstacle.origin, obstacle.startSeconds, obstacle)] =
      obstacle.revision;
  for (const { part, places } of saved.parts) bodies.putAccessory(part, 0, places);
  for (const coordinates of [pendulums, carriages, fittings ?? []].flat())
    for (const property of PROPERTIES)
      coordinates.slot.forEach((slot, index) => (bodies[property][slot] = coordinates[property][index]));
  fittings?.slot.forEach((slot, index) => {
    bodies.setAngle(slot, fittings.position[index]);
    bodies.velocity[slot] = fittings.velocity[index];
  });
  for (const [slot, field, value] of saved.ownStates ?? []) bodies.ownStates.cellOf(slot, field).start = value;
  for (const [slot, field, value] of saved.ownHomes ?? []) bodies.ownStates.cellOf(slot, field).home = value;
  bodies.freeSlots = [...saved.freeSlots];
  bodies.nextRank = saved.nextRank;
  bodies.latestRevision = saved.latestRevision;

  assemble(bodies, [...pendulums.slot, ...carriages.slot], bodies.accessories.values());
  const { startSeconds, endSeconds, drive } = bodies;
  for (const slot of bodies.loneSlots)
    if (endSeconds[slot] > startSeconds[slot]) planLeg(bodies, slot, drive[slot], endSeconds[slot]);
  for (const { lead, step } of saved.assemblies) {
    const assembly = bodies.assemblyOf(lead);
    if (!assembly) throw new Error(`the body in slot ${lead} is saved as part of an assembly, but is in none`);
    if (step) assembly.resumeLeg(step);
  }
}

const picked = (column: Float64Array, slots: readonly number[]): number[] => slots.map((slot) => column[slot]);

function savedCoordinates(bodies: Bodies, slots: readonly number[]): SavedCoordinates {
  const lists = Object.fromEntries(PROPERTIES.map((property) => [property, picked(bodies[property], slots)]));
  return { slot: [...slots], ...(lists as Omit<SavedCoordinates, 'slot'>) };
}

function savedFittings(bodies: Bodies): NonNullable<SavedBodies['fittings']> {
  const slots = [...bodies.fittings.values()].flatMap((fittings) => Object.values(fittings)).sort((p, q) => p - q);
  return {
    ...savedCoordinates(bodies, slots),
    owner: slots.map((slot) => bodies.ownerOf(slot)),
    role: slots.flatMap((slot) => bodies.roleOf(slot) ?? []),
    position: picked(bodies.angle, slots),
    velocity: picked(bodies.velocity, slots),
  };
}

function putPendulums(bodies: Bodies, saved: SavedPendulums, fitted: SavedBodies['fittings']): void {
  const fittings = new Map<number, Fittings>();
  fitted?.owner.forEach((owner, index) =>
    fittings.set(owner, { ...fittings.get(owner), [fitted.role[index]]: fitted.slot[index] }),
  );
  const shapes = new Map(saved.shapes);
  const mounts = new Map(saved.mounts);
  const partFields = new Map(saved.partFields?.map(([slot, numbers]) => [slot, nested(numbers)]));
  const absent = PENDULUM_NUMBERS.filter((field) => !saved.fields[field]);
  saved.slot.forEach((slot, index) => {
    const pendulum = { ...BLANK_PENDULUM };
    pendulum.id = saved.rank[index];
    pendulum.vertices = shapes.get(slot) ?? pendulum.vertices;
    for (const field of PENDULUM_NUMBERS) pendulum[field] = saved.fields[field]?.[index] ?? NaN;
    for (const field of absent) pendulum[field] = numberOf({ ...pendulum, [field]: undefined }, field);
    bodies.putPendulum(Object.assign(pendulum, mounts.get(slot), partFields.get(slot)), 0, {
      slot,
      rank: pendulum.id,
      fittings: fittings.get(slot),
    });
  });
}
