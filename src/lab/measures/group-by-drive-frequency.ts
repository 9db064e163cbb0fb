// Which pendulums are driven, and at what frequency in Hz.
import type { Bodies } from '../../core/dynamics/bodies/bodies.js';
import type { Assembly } from '../../core/dynamics/mechanism.js';
import {
  driveFrequencyOf,
  sectionFrequencyOf,
  type Wave,
  waveOfCart,
  wavesOfPendulum,
} from './judging/common-drive-frequency.js';

/** Pendulums' ids, by frequency. */
export type ByFrequency = Map<number, number[]>;

/** Those whose mechanism is driven or shaken at one frequency, or at multiples of one. */
export function drivenPendulums(bodies: Bodies): ByFrequency {
  return grouped(bodies, bodies.allAssemblies(), driveFrequencyOf);
}

/** Those that have a Poincaré section. */
export function sectionedPendulums(bodies: Bodies): ByFrequency {
  const lone = bodies.loneSlots.map((slot) => ({ slots: [slot] }));
  return grouped(bodies, [...lone, ...bodies.allAssemblies()], sectionFrequencyOf);
}

function grouped(
  bodies: Bodies,
  mechanisms: readonly Pick<Assembly, 'slots'>[],
  frequencyOf: (waves: Wave[]) => number | undefined,
): ByFrequency {
  const byFrequency: ByFrequency = new Map();
  for (const { slots } of mechanisms) {
    const frequency = frequencyOf(slots.flatMap((slot) => wavesIn(bodies, slot)));
    if (frequency === undefined) continue;
    const ids = byFrequency.get(frequency) ?? [];
    for (const slot of slots) if (bodies.isPendulum(slot)) ids.push(bodies.rank[slot]);
    if (ids.length > 0) byFrequency.set(frequency, ids);
  }
  return byFrequency;
}

export function wavesIn(bodies: Bodies, slot: number): Wave[] {
  const cart = bodies.cartIn(slot);
  if (cart) return [waveOfCart(cart.fields)];
  if (!bodies.isPendulum(slot)) return [];
  const { driveFrequency, driveTorque } = bodies.given;
  const { pump, pumpFrequency } = bodies.partFieldsIn(slot) ?? {};
  return wavesOfPendulum({ driveFrequency: driveFrequency[slot], driveTorque: driveTorque[slot], pump, pumpFrequency });
}
