// Reads the world into what users see, in their units. Nothing here changes it.
import { bookFlight, Ledger } from '../dynamics/ledger.js';
import { motionAt } from '../dynamics/steps.js';
import { LISTED } from '../model/limits.js';
import type { EngineState, PendulumState, RestingContact, StateFilter } from '../model/reports.js';
import { secondsOf } from '../model/time.js';
import { kineticEnergy, potentialEnergy } from '../dynamics/simple/energy.js';
import { Motion } from '../dynamics/simple/motion.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE } from '../dynamics/units.js';
import { StateHash } from './state-hash.js';
import type { World } from './world.js';

type WorldView = Pick<
  EngineState,
  'time' | 'tick' | 'stateHash' | 'pendulums' | 'pendulumCount' | 'nextId' | 'restingContacts' | 'energy' | 'warnings'
>;

export function viewOf(world: World, { pendulums: ids, fromId = 0, limit = LISTED.pendulums }: StateFilter): WorldView {
  const { bodies, atSeconds, now } = world;
  const wantedIds = ids?.length ? new Set(ids) : undefined;
  const ledger = Object.assign(new Ledger(), world.ledger);
  const motion = new Motion();
  const pendulums: PendulumState[] = [];
  let nextId: number | undefined;
  let kinetic = 0;
  let potential = 0;

  for (const slot of bodies.pendulumSlots) {
    const { angle, velocity, sin, cos } = motionAt(bodies, slot, atSeconds, motion);
    bookFlight(ledger, bodies, slot, motion);
    kinetic += kineticEnergy(bodies.inertia[slot], velocity);
    potential += potentialEnergy(bodies.inertia[slot], bodies.stiffness[slot], sin, cos);

    const id = bodies.rank[slot];
    if (id < fromId || wantedIds?.has(id) === false) continue;
    if (pendulums.length >= limit) {
      nextId ??= id;
      continue;
    }
    const { pivotX, pivotY, length, mass, gravity, damping, torque, radius } = bodies.pendulumIn(slot);
    const [x, y] = [pivotX + length * sin, pivotY - length * cos];
    pendulums.push({
      id,
      pivotX,
      pivotY,
      angle: angle + 0,
      angularVelocity: velocity + 0,
      length,
      mass,
      gravity,
      damping,
      torque,
      radius,
      x,
      y,
    });
  }

  const contacts = restingContactsOf(world, pendulums);
  // Who asks for any number of pendulums is in this process, where no reply has to fit.
  const isCut = limit !== Infinity && contacts.length > LISTED.restingContacts;
  const cutWarning = `only ${LISTED.restingContacts} of these pendulums' ${contacts.length} resting contacts are listed; ask for fewer pendulums at a time`;
  return {
    time: secondsOf(now),
    tick: now.tick,
    stateHash: hashOf(world),
    pendulums,
    pendulumCount: bodies.pendulumCount,
    nextId,
    restingContacts: isCut ? contacts.slice(0, LISTED.restingContacts) : contacts,
    warnings: isCut ? [cutWarning] : [],
    energy: {
      kinetic: joules(kinetic),
      potential: joules(potential),
      initial: joules(ledger.initial),
      torqueWork: joules(ledger.torqueWork),
      eventWork: joules(ledger.eventWork),
      dampingLoss: joules(ledger.dampingLoss),
      impactLoss: joules(ledger.impactLoss),
      restingLoss: joules(ledger.restingLoss),
      correction: joules(ledger.correction),
    },
  };
}

export function hashOf({ bodies, atSeconds, now }: World): string {
  const hash = new StateHash();
  const motion = new Motion();
  hash.add(secondsOf(now));
  for (const slot of bodies.pendulumSlots) {
    hash.add(motionAt(bodies, slot, atSeconds, motion).angle);
    hash.add(motion.velocity);
  }
  return hash.toString();
}

const joules = (energy: number): number => energy / CORE_UNITS_PER_JOULE;

function restingContactsOf(world: World, listed: readonly PendulumState[]): RestingContact[] {
  const { bodies } = world;
  const pressing = listed.length > 0 ? world.pipeline.cache.pressing() : [];
  if (pressing.length === 0) return [];
  const listedIds = new Set(listed.map(({ id }) => id));
  return pressing
    .filter(({ a, b, revision }) => [a, b].every((slot) => !bodies.isVacant(slot) && bodies.revision[slot] <= revision))
    .filter(({ a, b }) => listedIds.has(bodies.rank[a]) || listedIds.has(bodies.rank[b]))
    .flatMap(({ a, b, points }) =>
      points.map(({ x, y, normalX, normalY, force }) => ({
        ...world.pairOf(a, b),
        point: { x, y },
        normal: { x: normalX + 0, y: normalY + 0 },
        force: force / CM_PER_METRE,
      })),
    );
}
