// What sensors would read of the engine's motion, at a recording's times.
import { Motion } from '../../../core/basics/physics/body-motion.js';
import { bobAt } from '../../../core/basics/physics/vector.js';
import { instantOf, NEVER } from '../../../core/basics/time.js';
import type { World } from '../../../core/engine/world.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import type { MotionKind } from '../../recordings/choose-columns.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import { runForObservers } from '../../runs/sampled-run.js';

export interface Sampling {
  /** A pendulum's or an arm's. */
  id: BodyId;
  kind: MotionKind;
  /** s, from the scenario's start. */
  times: ArrayLike<number>;
}

const motion = new Motion();

function readingOf({ bodies, atSeconds }: World, { id, kind }: Sampling): number {
  const slot = typeof id === 'string' ? bodies.carriageOf(id) : bodies.slotOf(id);
  if (slot === undefined) return NaN;
  const { angle, velocity } = bodies.motionAt(slot, atSeconds, motion);
  return kind === 'angle' ? angle : kind === 'velocity' ? velocity : bobAt(motion, bodies.length[slot])[kind];
}

/** The readings of all, end to end. */
export function predict(scenario: ScenarioInput, samplings: readonly Sampling[]): Float64Array {
  const readings = new Float64Array(samplings.reduce((count, { times }) => count + times.length, 0));
  let start = 0;
  const observers = samplings.map((sampling) => {
    const { times } = sampling;
    const offset = (start += times.length) - times.length;
    let index = 0;
    return {
      dueAt: times.length > 0 ? instantOf(times[0]) : NEVER,
      look(world: World) {
        readings[offset + index++] = readingOf(world, sampling);
        this.dueAt = index < times.length ? instantOf(times[index]) : NEVER;
      },
    };
  });
  runForObservers(new LocalEngine({ ...scenario, maxTime: 0 }), observers);
  return readings;
}
