// Readings from a whole run of the engine, tick by tick, with its contacts and events.
import { Motion } from '../../../core/basics/physics/body-motion.js';
import { bobAt } from '../../../core/basics/physics/vector.js';
import { instantOf, NEVER } from '../../../core/basics/time.js';
import { ProbedRun } from '../../../core/dynamics/assembly/variations/probed-run.js';
import type { Simulation } from '../../../core/engine/simulation.js';
import type { LocalEngine } from '../../runs/in-process-engine.js';
import { runForObservers } from '../../runs/sampled-run.js';
import { sampleCountOf, type Sampling, slotOf } from './sampling.js';

const motion = new Motion();

function sensorOf({ world, control }: Simulation, { id, kind }: Sampling): () => number {
  let probed: { run: ProbedRun; eventsExecuted: number } | undefined;
  return () => {
    const { bodies, atSeconds } = world;
    const slot = slotOf(bodies, id);
    if (slot === undefined) return NaN;
    if (kind === 'acceleration') {
      const { eventsExecuted } = control;
      if (probed?.eventsExecuted !== eventsExecuted)
        probed = { run: new ProbedRun(bodies, { slot, kind }), eventsExecuted };
      return probed.run.readingAt(atSeconds);
    }
    const { angle, velocity } = bodies.motionAt(slot, atSeconds, motion);
    return kind === 'angle' ? angle : kind === 'velocity' ? velocity : bobAt(motion, bodies.length[slot])[kind];
  };
}

/** The readings of all, end to end. */
export function runReadings(local: LocalEngine, samplings: readonly Sampling[]): Float64Array {
  const readings = new Float64Array(sampleCountOf(samplings));
  let start = 0;
  const observers = samplings.map((sampling) => {
    const { times } = sampling;
    const offset = (start += times.length) - times.length;
    const read = sensorOf(local.simulation, sampling);
    let index = 0;
    return {
      dueAt: times.length > 0 ? instantOf(times[0]) : NEVER,
      look() {
        readings[offset + index++] = read();
        this.dueAt = index < times.length ? instantOf(times[index]) : NEVER;
      },
    };
  });
  runForObservers(local, observers);
  return readings;
}
