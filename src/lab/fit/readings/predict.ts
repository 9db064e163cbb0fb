// What sensors would read of the engine's motion, at a recording's times.
import type { Simulation } from '../../../core/engine/simulation.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import { sampledMechanismsOf } from './sampled-mechanism.js';
import { runReadings } from './run-readings.js';
import { sampleCountOf, type Sampling } from './sampling.js';

export type { Sampling };

/** The readings of all, end to end. */
export function predict(scenario: ScenarioInput, samplings: readonly Sampling[]): Float64Array {
  const local = new LocalEngine({ ...scenario, maxTime: 0 });
  const { simulation } = local;
  if (mayBeInterrupted(simulation)) return runReadings(local, samplings);
  const readings = new Float64Array(sampleCountOf(samplings)).fill(NaN);
  for (const mechanism of sampledMechanismsOf(simulation.world.bodies, samplings)) mechanism.read(readings);
  return readings;
}

/** Else a run is one long flight, and needs no ticks. */
function mayBeInterrupted({ scenario }: Simulation): boolean {
  const { pendulums, carts, obstacles, events, onCollision } = scenario;
  const mayTouch =
    pendulums.length + obstacles.length > 1 ||
    pendulums.some(({ minAngle, maxAngle }) => (minAngle ?? maxAngle) !== undefined);
  return (
    events.length > 0 ||
    (mayTouch && onCollision !== 'pass-through') ||
    pendulums.some(({ string }) => string) ||
    carts.some(({ minPosition, maxPosition }) => (minPosition ?? maxPosition) !== undefined)
  );
}
