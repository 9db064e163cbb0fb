import type { Bodies } from '../../dynamics/bodies.js';
import {
  interpolatedPath,
  narrowedPath,
  type MotionSample,
  type Path,
  type Swing,
  SwingMeter,
  type WholeSwing,
} from '../../model/swing-meter.js';
import { TICK_SECONDS } from '../../model/time.js';
import type { SoloFlight } from '../../dynamics/mechanism.js';
import { Motion } from '../../dynamics/motion.js';
import type { Narrower } from './reflights.js';

/** rad/s. A free flight that ends further than this from the next sample was not free: something leant on the bob. */
const FREE_FLIGHT_TOLERANCE = 1e-7;
/** rad. Samples further apart than this in the phase of a small swing might have two reversals between them. */
const MOST_PHASE_BETWEEN_SAMPLES = 1;

const scratch = new Motion();

/**
 * One pendulum's meter. Between two samples it flies the pendulum again, alone or with its mechanism, so reversals
 * are placed exactly.
 */
export class PendulumGauge {
  private impactTime = Infinity;
  private readonly meter = new SwingMeter((before, after) => this.pathOf(before, after));
  private flight: SoloFlight | undefined;
  private samplesInTick = 1;
  /** Kept only for a pendulum that needs several samples in a tick. */
  private latest: MotionSample | undefined;

  /** Whole swings are added to `swings` as they end, until it has `mostSwings`. */
  constructor(
    private readonly askReflight: (narrow: Narrower) => Path['narrowed'],
    private readonly swings: WholeSwing[],
    private readonly mostSwings: number,
  ) {}

  /** Such a pendulum can turn round twice between samples, so none may be left out. */
  get isQuick(): boolean {
    return this.samplesInTick > 1 || this.latest !== undefined;
  }

  /** For the flight from the latest sample on. */
  takeForces(bodies: Bodies, slot: number): void {
    this.flight = bodies.mechanismOf(slot).soloFlight(slot);
    this.samplesInTick = Math.ceil(((this.flight?.frequency ?? 0) * TICK_SECONDS) / MOST_PHASE_BETWEEN_SAMPLES);
  }

  /** `impactTime` is that of the first impact or event since the sample before. */
  add(time: number, angle: number, angularVelocity: number, impactTime = Infinity): void {
    this.impactTime = impactTime;
    if (this.latest) this.addSamplesBefore(Math.min(time, impactTime), this.latest);
    this.measure(time, angle, angularVelocity);
    this.latest = this.samplesInTick > 1 ? { time, angle, angularVelocity } : undefined;
  }

  read(): Swing {
    return this.meter.read();
  }

  private measure(time: number, angle: number, angularVelocity: number): void {
    const { meter, swings } = this;
    const countBefore = meter.wholeSwingCount;
    meter.add(time, angle, angularVelocity);
    if (meter.wholeSwingCount > countBefore && swings.length < this.mostSwings) swings.push(meter.latestWholeSwing());
  }

  private addSamplesBefore(endTime: number, start: MotionSample): void {
    const { flight } = this;
    if (!flight) return;
    for (let index = 1, sample = start; index < this.samplesInTick; index++) {
      sample = flown(sample, flight, start.time + ((endTime - start.time) * index) / this.samplesInTick);
      this.measure(sample.time, sample.angle, sample.angularVelocity);
    }
  }

  private pathOf(before: MotionSample, after: MotionSample): Path {
    const { flight, impactTime } = this;
    const hasImpact = impactTime <= after.time;
    const endTime = Math.min(impactTime, after.time);
    if (flight) return new FlownPath(before, after, flight, endTime, hasImpact);
    const narrowed = this.askReflight((motionAt) =>
      hasImpact || agree(motionAt(after.time), after) ? narrowedPath(motionAt, before, after, impactTime) : undefined,
    );
    return { ...interpolatedPath(before, after), endTime, hasImpact, narrowed };
  }
}

/** Computes nothing until it is asked, since only the last few of a run's paths are. */
class FlownPath implements Path {
  private isFree: boolean | undefined;

  constructor(
    readonly before: MotionSample,
    private readonly after: MotionSample,
    private readonly flight: SoloFlight,
    readonly endTime: number,
    readonly hasImpact: boolean,
  ) {}

  at(time: number): MotionSample {
    const { before, after, flight } = this;
    this.isFree ??= this.hasImpact || agree(flown(before, flight, after.time), after);
    return this.isFree ? flown(before, flight, time) : interpolatedPath(before, after).at(time);
  }
}

function agree(free: MotionSample, actual: MotionSample): boolean {
  return Math.abs(free.angularVelocity - actual.angularVelocity) < FREE_FLIGHT_TOLERANCE;
}

function flown(start: MotionSample, flight: SoloFlight, time: number): MotionSample {
  flight.fly(scratch.set(start.angle, start.angularVelocity), time - start.time);
  return { time, angle: scratch.angle, angularVelocity: scratch.velocity };
}
