// Reads the world into what users see, in their units. Nothing here changes it.
import { Energies, Ledger } from '../basics/physics/energy-ledger.js';
import { pendulumStateAt } from '../dynamics/bodies/pendulum-state.js';
import { LISTED } from '../basics/limits.js';
import type {
  CartState,
  EngineState,
  PendulumState,
  RestingContact,
  StateFilter,
  EnergyLedger,
} from '../model/state-types.js';
import { secondsOf } from '../basics/time.js';
import { Motion } from '../basics/physics/body-motion.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE } from '../basics/physics/unit-factors.js';
import { StateHash } from './reports/state-hash.js';
import { idOfBody } from './find-in-world.js';
import type { World } from './world.js';
import { PART_TERMS } from '../model/energy-terms.js';
import { pressingPairsOf, tensionsOf } from './reports/tensions.js';

type WorldView = Pick<
  EngineState,
  | 'time'
  | 'tick'
  | 'stateHash'
  | 'pendulums'
  | 'carts'
  | 'parameters'
  | 'pendulumCount'
  | 'nextId'
  | 'restingContacts'
  | 'energy'
  | 'warnings'
>;

export function viewOf(world: World, { pendulums: ids, fromId = 0, limit = LISTED.pendulums }: StateFilter): WorldView {
  const { bodies, atSeconds, now } = world;
  const wantedIds = ids?.length ? new Set(ids) : undefined;
  const ledger = Object.assign(new Ledger(), world.ledger);
  const energies = new Energies();
  world.glimpseAll();
  for (const leads of [bodies.loneSlots, bodies.assemblyLeads]) {
    for (const lead of leads) {
      bodies.mechanismOf(lead).bookFlight(lead, atSeconds, ledger);
      bodies.mechanismOf(lead).addEnergies(lead, atSeconds, energies);
    }
  }

  const pendulums: PendulumState[] = [];
  let nextId: number | undefined;
  for (const slot of bodies.pendulumSlots) {
    const id = bodies.rank[slot];
    if (id < fromId || wantedIds?.has(id) === false) continue;
    if (pendulums.length >= limit) {
      nextId = id;
      break;
    }
    pendulums.push(pendulumStateAt(bodies, slot, atSeconds));
  }

  if (bodies.fittings.size > 0) addTensions(world, pendulums);
  const carts = limit === 0 ? [] : cartStatesOf(world);
  const contacts = restingContactsOf(world, pendulums, carts.length > 0 && fromId === 0);
  // Who asks for any number of pendulums is in this process, where no reply has to fit.
  const isCut = limit !== Infinity && contacts.length > LISTED.restingContacts;
  const cutWarning = `only ${LISTED.restingContacts} of these pendulums' ${contacts.length} resting contacts are listed; ask for fewer pendulums at a time`;
  return {
    time: secondsOf(now),
    tick: now.tick,
    stateHash: hashOf(world),
    pendulums,
    carts,
    ...(Object.keys(world.parameters).length > 0 && { parameters: { ...world.parameters } }),
    pendulumCount: bodies.pendulumCount,
    nextId,
    restingContacts: isCut ? contacts.slice(0, LISTED.restingContacts) : contacts,
    warnings: isCut ? [cutWarning] : [],
    energy: inJoules(energyOf(energies, ledger)),
  };
}

function addTensions(world: World, pendulums: readonly PendulumState[]): void {
  const { bodies } = world;
  const slots = pendulums.map(({ id }) => bodies.slotOf(id) ?? NaN);
  const tensions = tensionsOf(
    world,
    slots.filter((slot) => bodies.radialsOf(slot).length > 0),
  );
  slots.forEach((slot, index) => tensions.has(slot) && (pendulums[index].tension = tensions.get(slot)));
}

/** In the order in which they were added. */
export function cartStatesOf({ bodies, atSeconds }: World): CartState[] {
  if (bodies.rails.size === 0) return [];
  const motion = new Motion();
  return bodies.carriageSlots.map((slot) => {
    const { angle, velocity } = bodies.motionAt(slot, atSeconds, motion);
    // Adding 0 turns −0 into 0.
    const length = bodies.length[slot];
    const state = { id: String(idOfBody(bodies, slot)), position: length * angle + 0, velocity: length * velocity + 0 };
    const ofArm = bodies.isArm(slot) && { angle: angle + 0, angularVelocity: velocity + 0 };
    return Object.assign(state, ofArm, bodies.assemblyOf(slot)?.readingsAt(slot, atSeconds));
  });
}

export function hashOf({ bodies, atSeconds, now }: World): string {
  const hash = new StateHash();
  const motion = new Motion();
  hash.add(secondsOf(now));
  for (const slot of bodies.pendulumSlots) {
    hash.add(bodies.motionAt(slot, atSeconds, motion).angle);
    hash.add(motion.velocity);
  }
  for (const assembly of bodies.allAssemblies()) {
    for (const slot of assembly.slots) {
      if (bodies.isPendulum(slot)) continue;
      hash.add(assembly.motionAt(slot, atSeconds, motion).angle);
      hash.add(motion.velocity);
    }
    for (let place = 0; place < assembly.ownStates.length; place++) hash.add(assembly.ownStateAt(place, atSeconds));
  }
  return hash.toString();
}

/** The parts' terms come in their list's order, and not in that in which they were first booked. */
function energyOf({ kinetic, potential, spring, inParts }: Energies, ledger: Ledger): EnergyLedger {
  const booked: Partial<EnergyLedger> = ledger;
  const energy = Object.assign({ kinetic, potential, spring }, new Ledger()) as EnergyLedger;
  for (const name of Object.keys(energy) as (keyof Ledger)[]) energy[name] = booked[name] ?? energy[name];
  for (const terms of PART_TERMS) {
    if (!terms.some(({ name }) => name in booked || inParts?.has(name))) continue;
    for (const { name } of terms) energy[name] = booked[name] ?? inParts?.get(name) ?? 0;
  }
  return energy;
}

/** In place. */
function inJoules(energy: EnergyLedger): EnergyLedger {
  for (const name of Object.keys(energy) as (keyof Ledger)[]) energy[name] /= CORE_UNITS_PER_JOULE;
  return energy;
}

function restingContactsOf(world: World, listed: readonly PendulumState[], withCarts: boolean): RestingContact[] {
  const { bodies } = world;
  const pressing = listed.length > 0 || withCarts ? pressingPairsOf(world) : [];
  if (pressing.length === 0) return [];
  const listedIds = new Set(listed.map(({ id }) => id));
  return pressing
    .filter(
      ({ a, b }) =>
        listedIds.has(bodies.rank[a]) || listedIds.has(bodies.rank[b]) || (withCarts && bodies.rails.has(a)),
    )
    .flatMap(({ a, b, points }) =>
      points.map(({ x, y, normalX, normalY, force }) => ({
        ...world.pairOf(a, b),
        point: { x, y },
        normal: { x: normalX + 0, y: normalY + 0 },
        force: force / CM_PER_METRE,
      })),
    );
}
