// A pendulum's readings as its state has them, without the cost of a whole state's hash and ledger.
import { pendulumStateAt } from '../../dynamics/bodies/pendulum-state.js';
import { type BodyReadings, readingsOfState } from '../../model/body-readings.js';
import type { World } from '../world.js';

/** Nothing, for most pendulums. */
export function readingsWithoutTension({ bodies, atSeconds }: World, slot: number): BodyReadings | undefined {
  return bodies.partFieldsIn(slot) && readingsOfState(pendulumStateAt(bodies, slot, atSeconds));
}

export function readingsOfPendulum(world: World, slot: number): BodyReadings | undefined {
  const readings = readingsWithoutTension(world, slot);
  const tension = readings?.length === undefined ? undefined : world.tensionOf(slot);
  return tension === undefined ? readings : { ...readings, tension };
}
