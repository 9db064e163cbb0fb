import { targetAhead } from '../../core/engine/round-given-times.js';
import type { Simulation } from '../../core/engine/simulation.js';
import { Strobe } from '../measures/drive-cycle-sampler.js';
import { cartStatesOf, viewOf } from '../../core/engine/report-world-state.js';
import { readingsOfPendulum } from '../../core/engine/reports/pendulum-readings.js';
import type { World } from '../../core/engine/world.js';
import {
  type Instant,
  instantOf,
  NEVER,
  printableInstantOf,
  secondsOf,
  type Target,
  TIME_ZERO,
} from '../../core/basics/time.js';
import { bobAt } from '../../core/basics/physics/vector.js';
import { Motion } from '../../core/basics/physics/body-motion.js';
import type { ExpectationCheck, Moment } from '../../core/scenario/expect/check.js';
import { parse } from '../../core/scenario/input-checks.js';
import { sampleRate } from '../../core/scenario/schema.js';
import { sectionsOf } from './poincare-sections.js';
import { sceneryOf } from './scenery.js';
import type { Sample, Sampler } from './types.js';

/** So that a span's end counts as the sample that it is meant to be. */
const ROUNDING_SAMPLES = 1e-6;

/** Somebody for whom a run halts. Each look moves `dueAt` on. */
export interface Observer {
  dueAt: Target;
  look(world: World): unknown;
}

export function samplingObserver(sampler: Sampler, simulation: Simulation): Observer {
  const rate = parse(sampleRate, sampler.rate, 'rate');
  const { fromTime = 0, toTime = Infinity } = sampler;
  let count = Math.ceil(fromTime * rate - ROUNDING_SAMPLES);
  const dueAt = () => (count <= toTime * rate + ROUNDING_SAMPLES ? printableInstantOf(Math.abs(count) / rate) : NEVER);
  return {
    dueAt: dueAt(),
    look() {
      count++;
      this.dueAt = dueAt();
      return deliver(sampler, simulation, sampler.pendulums);
    },
  };
}

/** For a sampler whose rate is that of the drives. */
export function sectionObserver(sampler: Sampler, simulation: Simulation): Observer {
  const { fromTime = 0, toTime = Infinity, pendulums } = sampler;
  const strobe = new Strobe(
    simulation,
    () => sectionsOf(simulation, pendulums),
    () => ({ fromTime, toTime }),
  );
  return {
    get dueAt() {
      return strobe.dueAt;
    },
    look() {
      const ids = strobe.takeDue().flatMap((due) => due.ids);
      return deliver(
        sampler,
        simulation,
        ids.sort((a, b) => a - b),
      );
    },
  };
}

export function checkingObserver(check: ExpectationCheck, moment: Moment): Observer {
  const nextTarget = (now: Instant): Target =>
    check.nextTime === Infinity ? NEVER : targetAhead(instantOf(check.nextTime), check.nextTime, now);
  return {
    dueAt: nextTarget(TIME_ZERO),
    look(world) {
      check.look(moment);
      this.dueAt = nextTarget(world.now);
    },
  };
}

function deliver(sampler: Sampler, { world, loop }: Simulation, ids: readonly number[] | undefined): unknown {
  const sample = sampleOf(world, ids);
  loop.sensors.annotate(sample.pendulums);
  loop.sensors.annotate(sample.carts);
  if (sampler.withEnergy) sample.energy = viewOf(world, { limit: 0 }).energy;
  if (sampler.withScene)
    sample.scene = { pendulums: viewOf(world, { limit: Infinity }).pendulums, scenery: sceneryOf(world) };
  return sampler.onSample(sample);
}

/** The numbers of a state, without the cost of its hash and its ledger. */
export function sampleOf(world: World, ids: readonly number[] | undefined): Sample {
  const { bodies, atSeconds, now } = world;
  const motion = new Motion();
  const slots = ids?.flatMap((id) => bodies.slotOf(id) ?? []) ?? bodies.pendulumSlots;
  const pendulums = slots.map((slot) => {
    const { angle, velocity } = bodies.motionAt(slot, atSeconds, motion);
    const { x, y } = bobAt(motion, bodies.length[slot]);
    const state = { id: bodies.rank[slot], angle: angle + 0, angularVelocity: velocity + 0, x, y };
    return Object.assign(state, readingsOfPendulum(world, slot));
  });
  return { time: secondsOf(now), pendulums, carts: cartStatesOf(world) };
}
