// An assembly on its way to an instance: what it is built from, and its state as doubles.
import type { Pendulum } from '../../model/scenario.js';
import { assemble } from './group-joined-bodies.js';
import type { Bodies } from '../bodies/bodies.js';
import type { Mount } from '../bodies/mechanism-membership.js';
import type { Assembly, Accessory } from '../mechanism.js';
import { setState, stateAt } from './state-vector.js';
import type { Setting } from '../mechanism.js';
import { copyOfAccessory } from '../bodies/cart-and-spring-records.js';

export interface Blueprint {
  pendulums: (Pendulum & Mount)[];
  /** Those with carriages come in the order of their slots. */
  accessories: Accessory[];
  /** The ids of the pendulums that have a winch, which may stand still. Their lengths are as first given. */
  hoisted: number[];
  setting: Setting;
  /** As `stateAt` gives it. */
  state: number[];
}

/** What an order changes, by keys that the master chooses. One that is replaced is dropped first. */
export interface AssemblyUpdates {
  dropped: number[];
  added: [key: number, blueprint: Blueprint][];
}

/** With its state as it is at that moment. Shapes play no part in a flight, and are left out. */
export function blueprintOf(bodies: Bodies, assembly: Assembly, atSeconds: number): Blueprint {
  const { slots, accessories } = assembly;
  const rankOf = ({ id, slide }: Accessory): number => bodies.rank[(slide && bodies.carriageOf(id)) ?? slots[0]];
  const pendulumSlots = slots.filter((slot) => bodies.isPendulum(slot));
  const mayMeetPegs = pendulumSlots.some((slot) => bodies.fittingOf(slot, 'stretch') !== undefined);
  return {
    pendulums: pendulumSlots.map((slot) => ({ ...bodies.pendulumIn(slot), length: bodies.length[slot], vertices: [] })),
    hoisted: pendulumSlots.flatMap((slot) => (bodies.fittingOf(slot, 'winch') === undefined ? [] : bodies.rank[slot])),
    setting: { ...assembly.setting, ...(!mayMeetPegs && { pegs: [] }) },
    accessories: accessories.map(copyOfAccessory).sort((p, q) => rankOf(p) - rankOf(q)),
    state: stateAt(assembly, atSeconds),
  };
}

/** Adds it at the start of a tick. */
export function addBlueprint(bodies: Bodies, { pendulums, accessories, hoisted, setting, state }: Blueprint): Assembly {
  const slots = [
    ...pendulums.map((pendulum) => bodies.putPendulum(pendulum, 0)),
    ...accessories.flatMap((accessory) => bodies.putAccessory(accessory, 0) ?? []),
  ];
  pendulums.forEach(({ id }, at) => hoisted.includes(id) && bodies.fit(slots[at], 'winch'));
  assemble(bodies, slots, accessories, setting);
  const assembly = bodies.assemblyOf(slots[0]);
  if (!assembly || slots.some((slot) => bodies.assemblyOf(slot) !== assembly))
    throw new Error('the bodies given are not one assembly');
  setState(bodies, assembly, state);
  return assembly;
}

export function removeAssembly(bodies: Bodies, { slots, accessories }: Assembly): void {
  for (const slot of slots.filter((each) => bodies.isPendulum(each))) bodies.remove(slot);
  for (const accessory of accessories) bodies.removeAccessory(accessory);
}
