// Finds which bodies are joined, and has a mechanism built for each such set.
import { badInput } from '../../basics/errors.js';
import { MECHANISM_NUMBERS, SIMPLE_NUMBERS } from '../../model/pendulum-fields.js';
import { JOINT_FORCE_FIELDS, KINDS } from '../../parts/joint-force-list.js';
import { keyOfAccessory, type Bodies } from '../bodies/bodies.js';
import { GeneralAssembly } from './general-assembly.js';
import { Energies } from '../../basics/physics/energy-ledger.js';
import type { Drift, Accessory } from '../mechanism.js';

/** The fields that make more of a pendulum than the kernel flies. One that is among the simple ones does not. */
const BEYOND_SIMPLE = [
  ...MECHANISM_NUMBERS.filter((field) => !(field in JOINT_FORCE_FIELDS.ofPendulum)),
  ...KINDS.map(({ presence }) => presence).filter((field) => !SIMPLE_NUMBERS.some((simple) => simple === field)),
];

/** Those that exist. */
export function slotsOfAccessory(bodies: Bodies, { id, pendulums, carts = [], slide }: Accessory): number[] {
  const slots = [
    ...pendulums.map((pendulum) => bodies.slotOf(pendulum)),
    ...(slide ? [id] : carts).map((cart) => bodies.carriageOf(cart)),
  ];
  return slots.filter((slot) => slot !== undefined);
}

/** The accessory with its slide and its own states as they are at the start of its leg. */
export function presentAccessory(bodies: Bodies, accessory: Accessory): Accessory {
  const slot = accessory.slide && bodies.carriageOf(accessory.id);
  if (slot === undefined) return accessory;
  const fields = bodies.withStartingStates(slot, { ...accessory.fields });
  return {
    ...accessory,
    fields,
    slide: { ...accessory.slide, position: bodies.angle[slot], velocity: bodies.velocity[slot] },
  };
}

/** Of that slot's whole mechanism, at the start of its leg. */
export function energyOf(bodies: Bodies, slot: number): number {
  const energies = new Energies();
  bodies.mechanismOf(slot).addEnergies(slot, bodies.startSeconds[slot], energies);
  return energies.total;
}

export const driftsOf = (bodies: Bodies, slot: number): Drift[] => bodies.assemblyOf(slot)?.drifts() ?? [];

/** Makes mechanisms afresh of these pendulums and carriages, which must include all that they and the accessories join. */
export function assemble(
  bodies: Bodies,
  slots: readonly number[],
  accessories: Iterable<Accessory>,
  setting = bodies.setting,
): void {
  const links = new Map<number, number[]>();
  const accessoriesAt = new Map<number, Accessory[]>();
  const link = (a: number, b: number): void => {
    listIn(links, a).push(b);
    listIn(links, b).push(a);
  };
  for (const accessory of accessories) {
    const joined = slotsOfAccessory(bodies, accessory);
    if (joined.length === 0 || joined.length < accessory.pendulums.length + (accessory.carts?.length ?? 0))
      throw badInput(`${keyOfAccessory(accessory)} is tied to a pendulum that does not exist`);
    if (accessory.formula?.input === 'hoistAcceleration') bodies.fit(joined[0], 'winch');
    for (const slot of joined) link(joined[0], slot);
    listIn(accessoriesAt, joined[0]).push(accessory);
  }
  for (const slot of slots) {
    bodies.detach(slot);
    if (bodies.fittings.size > 0) for (const radial of bodies.radialsOf(slot)) link(slot, radial);
    const mount = bodies.mounts.get(slot);
    if (!mount) continue;
    const holder = bodies.slotOfMount(mount);
    if (holder === undefined) throw badInput(`what pendulum ${bodies.rank[slot]} hangs from does not exist`);
    link(slot, holder);
  }

  for (const slot of slots) {
    if (bodies.assemblyOf(slot)) continue;
    if (!links.has(slot) && isSimple(bodies, slot)) continue;
    const members = new Set([slot]);
    // The set grows while it is walked.
    for (const member of members) for (const other of links.get(member) ?? []) members.add(other);
    const byRank = [...members].sort((a, b) => bodies.rank[a] - bodies.rank[b]);
    const byKey = byRank.flatMap((member) => accessoriesAt.get(member) ?? []);
    byKey.sort((p, q) => (keyOfAccessory(p) < keyOfAccessory(q) ? -1 : 1));
    bodies.attach(new GeneralAssembly(bodies, byRank, byKey, setting));
  }
}

/** A point mass under nothing but gravity, damping and a steady torque. */
function isSimple(bodies: Bodies, slot: number): boolean {
  const given = bodies.givenIn(slot);
  return !bodies.fittings.has(slot) && BEYOND_SIMPLE.every((field) => given(field) === 0);
}

function listIn<Item>(lists: Map<number, Item[]>, key: number): Item[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}
