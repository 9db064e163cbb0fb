// A driven motion may take minutes to settle, so it is run ahead to see what it settles to.
import { Motion } from '../../../core/basics/physics/body-motion.js';
import { instantOf, NEVER } from '../../../core/basics/time.js';
import type { World } from '../../../core/engine/world.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { LocalEngine } from '../../../lab/runs/in-process-engine.js';
import { runForObservers } from '../../../lab/runs/sampled-run.js';
import { repeatedCycleOf, type SectionPoint } from './section-points.js';

const MOST_CYCLES = 1500;
const MOST_SECONDS = 3000;
const CYCLES_BETWEEN_LOOKS = 32;

export interface Forecast {
  scenario: ScenarioInput;
  id: number;
  hertz: number;
  /** Until the first point. */
  firstSeconds: number;
}

/** It is empty if the motion has not come to repeat. */
export function settledCycleOf({ scenario, id, hertz, firstSeconds }: Forecast): SectionPoint[] {
  const points: SectionPoint[] = [];
  let cycle: SectionPoint[] | undefined;
  const observer = {
    dueAt: instantOf(firstSeconds),
    look({ bodies, atSeconds }: World) {
      const { angle, velocity } = bodies.motionAt(bodies.slotOf(id) ?? NaN, atSeconds, new Motion());
      const count = points.push({ angle, angularVelocity: velocity });
      if (count % CYCLES_BETWEEN_LOOKS === 0) cycle = repeatedCycleOf(points, hertz);
      const goesOn = !cycle && count < Math.min(MOST_CYCLES, MOST_SECONDS * hertz);
      this.dueAt = goesOn ? instantOf(firstSeconds + count / hertz) : NEVER;
    },
  };
  runForObservers(new LocalEngine(scenario), [observer]);
  return cycle ?? [];
}
