// How fast a scene moves, which sets how densely it is sampled, and how slowly it changes, which sets a chart's span.
import { max, min } from 'd3-array';
import { CM_PER_METRE } from '../../../core/basics/physics/unit-factors.js';
import type { Scenario } from '../../../core/model/scenario.js';
import type { PendulumState } from '../../../core/model/state-types.js';
import { waveOfCart, wavesOfPendulum } from '../../../lab/measures/judging/common-drive-frequency.js';
import type { Scenery } from '../../../lab/runs/scenery.js';
import { isDrivenHard } from '../cards-that-matter.js';

export const SPANS_SECONDS = [0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600];
const SWINGS_IN_SPAN = { quick: 7, drivenHard: 16, slow: 36, most: 100 };
const SAMPLES_IN_CYCLE = { swing: 40, wave: 10 };
const STEP_SECONDS = { least: 1e-3, most: 0.1 };
/** So many decay times show a response grow and level off. */
const DECAY_TIMES = 4;
/** More curves that drift apart would be one smear. */
const MOST_CURVES_IN_LONG_SPAN = 3;

/** Infinite without gravity. */
export function smallSwingSeconds({ length, gravity }: Pick<PendulumState, 'length' | 'gravity'>): number {
  return 2 * Math.PI * Math.sqrt(length / CM_PER_METRE / Math.abs(gravity));
}

const bounceHertz = (stiffness: number, { mass, rodMass = 0 }: Pick<PendulumState, 'mass' | 'rodMass'>): number =>
  Math.sqrt(stiffness / (mass + rodMass / 3)) / (2 * Math.PI);

/** Samples this near one another miss no peak. */
export function stepSecondsFor(pendulums: readonly PendulumState[], { carts, springs }: Scenery): number {
  const seconds = pendulums.flatMap((pendulum) => {
    const cart = carts.get(pendulum.cart ?? '');
    const waves = [...wavesOfPendulum(pendulum), ...(cart ? [waveOfCart(cart)] : [])];
    const tied = springs.filter((spring) => [spring.pendulum, spring.otherPendulum].includes(pendulum.id));
    const hertz = [
      ...waves.flatMap((wave) => (wave.isActive ? wave.hertz : [])),
      ...[pendulum, ...tied].map(({ stiffness = 0 }) => bounceHertz(2 * stiffness, pendulum)),
    ];
    return [
      smallSwingSeconds(pendulum) / SAMPLES_IN_CYCLE.swing,
      ...hertz.map((each) => 1 / each / SAMPLES_IN_CYCLE.wave),
    ];
  });
  return Math.max(STEP_SECONDS.least, Math.min(STEP_SECONDS.most, min(seconds) ?? Infinity));
}

/** The longest that a beat, or the growth of a driven swing, takes. */
function slowestChangeSeconds({ pendulums, springs }: Scenario): number {
  const byId = new Map(pendulums.map((pendulum) => [pendulum.id, pendulum]));
  const beats = springs.map(({ pendulum, otherPendulum, stiffness }) => {
    const one = byId.get(pendulum);
    if (!one || otherPendulum === undefined) return 0;
    const hertz = 1 / smallSwingSeconds(one);
    return 1 / (Math.hypot(hertz, bounceHertz(2 * stiffness, one)) - hertz);
  });
  const growths = pendulums.map(({ driveTorque, damping }) => (driveTorque ? (2 * DECAY_TIMES) / damping : 0));
  return max([...beats, ...growths].filter(Number.isFinite)) ?? 0;
}

/** A few swings of a pendulum that does the same again and again, and otherwise enough for what it changes into. */
export function usualSpanSecondsFor(scenario: Scenario): number {
  const { pendulums, carts, springs, events, forces, maxTime } = scenario;
  const swings = pendulums.map(smallSwingSeconds).filter(Number.isFinite);
  const swingSeconds = max(swings) ?? 1;
  const changes =
    springs.length + events.length + (forces?.length ?? 0) > 0 ||
    carts.some((cart) => !waveOfCart(cart).isActive) ||
    (new Set(swings).size > 1 && swings.length <= MOST_CURVES_IN_LONG_SPAN) ||
    pendulums.some(({ parent }) => parent !== undefined) ||
    pendulums.some((each) => [each.driveTorque, each.pump, each.stiffness, each.hoistSpeed].some(Boolean)) ||
    pendulums.some((each) => carts.length === 0 && (each.damping > 0 || each.drag > 0));
  const rounded = (seconds: number) => SPANS_SECONDS.find((each) => each >= seconds) ?? Math.max(...SPANS_SECONDS);
  const withinRun = (seconds: number) => (maxTime > 0 ? Math.min(maxTime, seconds) : seconds);
  if (pendulums.some(isDrivenHard)) return withinRun(rounded(SWINGS_IN_SPAN.drivenHard * swingSeconds));
  if (!changes) return withinRun(rounded(SWINGS_IN_SPAN.quick * swingSeconds));
  if (maxTime > 0 && maxTime <= SWINGS_IN_SPAN.most * swingSeconds) return maxTime;
  return withinRun(rounded(Math.max(SWINGS_IN_SPAN.slow * swingSeconds, slowestChangeSeconds(scenario))));
}
