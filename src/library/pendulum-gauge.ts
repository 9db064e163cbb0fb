import type { Bodies } from '../dynamics/bodies.js';
import { interpolatedPath, type MotionSample, type Path, type Swing, SwingMeter } from '../model/swing-meter.js';
import { TICK_SECONDS } from '../model/time.js';
import { fly } from '../dynamics/simple/flight.js';
import { Motion } from '../dynamics/simple/motion.js';

/** rad/s. A free flight that ends further than this from the next sample was not free: something leant on the bob. */
const FREE_FLIGHT_TOLERANCE = 1e-7;
/** rad. Samples further apart than this in the phase of a small swing might have two reversals between them. */
const MOST_PHASE_BETWEEN_SAMPLES = 1;

interface Forces {
  stiffness: number;
  damping: number;
  drive: number;
}

const scratch = new Motion();

/** One pendulum's meter. Between two samples it flies the pendulum again, so reversals are placed exactly. */
export class PendulumGauge {
  private impactTime = Infinity;
  private readonly meter = new SwingMeter((before, after) => this.pathOf(before, after));
  private forces: Forces = { stiffness: 0, damping: 0, drive: 0 };
  private samplesInTick = 1;
  /** Kept only for a pendulum that needs several samples in a tick. */
  private latest: MotionSample | undefined;

  /** Such a pendulum can turn round twice between samples, so none may be left out. */
  get isQuick(): boolean {
    return this.samplesInTick > 1 || this.latest !== undefined;
  }

  /** For the flight from the latest sample on. */
  takeForces(bodies: Bodies, slot: number): void {
    const stiffness = bodies.stiffness[slot];
    this.forces = { stiffness, damping: bodies.damping[slot], drive: bodies.freeDrive[slot] };
    this.samplesInTick = Math.ceil((Math.sqrt(stiffness) * TICK_SECONDS) / MOST_PHASE_BETWEEN_SAMPLES);
  }

  /** `impactTime` is that of the first impact or event since the sample before. */
  add(time: number, angle: number, angularVelocity: number, impactTime = Infinity): void {
    this.impactTime = impactTime;
    if (this.latest) this.addSamplesBefore(Math.min(time, impactTime), this.latest);
    this.meter.add(time, angle, angularVelocity);
    this.latest = this.samplesInTick > 1 ? { time, angle, angularVelocity } : undefined;
  }

  read(): Swing {
    return this.meter.read();
  }

  private addSamplesBefore(endTime: number, start: MotionSample): void {
    for (let index = 1, sample = start; index < this.samplesInTick; index++) {
      sample = flown(sample, this.forces, start.time + ((endTime - start.time) * index) / this.samplesInTick);
      this.meter.add(sample.time, sample.angle, sample.angularVelocity);
    }
  }

  private pathOf(before: MotionSample, after: MotionSample): Path {
    const { forces, impactTime } = this;
    const hasImpact = impactTime <= after.time;
    return new FlownPath(before, after, forces, hasImpact ? impactTime : after.time, hasImpact);
  }
}

/** Computes nothing until it is asked, since only the last few of a run's paths are. */
class FlownPath implements Path {
  private isFree: boolean | undefined;

  constructor(
    readonly before: MotionSample,
    private readonly after: MotionSample,
    private readonly forces: Forces,
    readonly endTime: number,
    readonly hasImpact: boolean,
  ) {}

  at(time: number): MotionSample {
    const { before, after, forces } = this;
    this.isFree ??=
      this.hasImpact ||
      Math.abs(flown(before, forces, after.time).angularVelocity - after.angularVelocity) < FREE_FLIGHT_TOLERANCE;
    return this.isFree ? flown(before, forces, time) : interpolatedPath(before, after).at(time);
  }
}

function flown(start: MotionSample, { stiffness, damping, drive }: Forces, time: number): MotionSample {
  fly(scratch.set(start.angle, start.angularVelocity), stiffness, damping, drive, time - start.time);
  return { time, angle: scratch.angle, angularVelocity: scratch.velocity };
}
