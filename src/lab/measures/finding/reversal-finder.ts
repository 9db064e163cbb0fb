// Finds where each pendulum of a run turns round or passes the bottom, and judges nothing. It only looks at the run.
//
// An assembly shows each of its legs. Lone pendulums are too many for that: they are sampled once a tick and at
// their impacts, and flown again where a landmark lies between two samples.
import { Motion } from '../../../core/basics/physics/body-motion.js';
import type { LoneForces } from '../../../core/dynamics/lone/flight.js';
import { lengthened } from '../../../core/basics/containers/packed-doubles.js';
import type { Presence } from '../../../core/model/swing-types.js';
import { secondsOf, TICK_SECONDS } from '../../../core/basics/time.js';
import type { World } from '../../../core/engine/world.js';
import { flown, flownArc, isMoving } from './roots-between-samples.js';
import { type LandmarkListener, SampleReader } from './reversals-from-samples.js';
import { LegSampler } from './sample-assembly-legs.js';

/** rad. Samples further apart than this in the phase of a small swing might have two reversals between them. */
const MOST_PHASE_BETWEEN_SAMPLES = 1;
/** A free flight that ends further than this from the bob was not free: something leant on it, or an event moved it. */
const FREE_FLIGHT_RAD = 1e-8;

export class LandmarkFinder {
  private readonly reader: SampleReader;
  private readonly legs: LegSampler;
  /** Three a slot, for the flight from its latest sample on; NaN in an assembly. */
  private forces = new Float64Array(0);
  /** By slot, for lone pendulums that need several samples in a tick. */
  private readonly samplesInTick = new Map<number, number>();
  private readonly motion = new Motion();

  constructor(
    private readonly world: World,
    onLandmark: LandmarkListener,
  ) {
    this.reader = new SampleReader(
      (slot, before, after, impactTime) =>
        this.isLone(slot)
          ? flownArc(before, after, impactTime, this.forcesOn(slot))
          : this.legs.arcBetween(slot, before, after, impactTime),
      onLandmark,
    );
    this.legs = new LegSampler(world.bodies, this.reader);
    world.bodies.onLegEnd = (assembly, atSeconds) => this.legs.sample(assembly, atSeconds);
  }

  /** Call it before the rest, whenever bodies may have been added. */
  makeRoom(): void {
    const { slotCount } = this.world.bodies;
    this.reader.growTo(slotCount);
    if (3 * slotCount > this.forces.length)
      this.forces = lengthened(this.forces, Math.max(3 * slotCount, 2 * this.forces.length));
  }

  /** It begins afresh with the next sample. */
  forget(slot: number): void {
    this.reader.forget(slot);
    this.samplesInTick.delete(slot);
  }

  /** The velocity may have jumped at that time. */
  noteJolt(slot: number, time: number): void {
    if (this.isLone(slot)) this.reader.noteImpact(slot, time);
  }

  /** Call it at the instant of an impact. A bob may have many in a tick. */
  sampleImpact(slot: number): void {
    const { reader } = this;
    const { bodies, atSeconds, now } = this.world;
    if (!reader.hasBegun(slot) || !this.isLone(slot)) return;
    const time = secondsOf(now);
    this.addSamplesBefore(slot, this.samplesInTick.get(slot) ?? 1, time);
    const free = flown(reader.latestSampleOf(slot), this.forcesOn(slot), time);
    const { angle, velocity } = bodies.motionAt(slot, atSeconds, this.motion);
    const wasFree = Math.abs(free.angle - angle) < FREE_FLIGHT_RAD && reader.firstImpactTimeOf(slot) === Infinity;
    if (wasFree) reader.add(slot, time, angle, free.angularVelocity);
    reader.noteImpact(slot, time);
    if (wasFree) reader.add(slot, time, angle, velocity);
  }

  /** Call it at the end of every tick, and after events. */
  sample(): void {
    const { reader, motion } = this;
    const { bodies, atSeconds, now } = this.world;
    const { pendulumSlots } = bodies;
    const time = secondsOf(now);
    for (const [slot, count] of this.samplesInTick) {
      const isRemoved = bodies.isVacant(slot) || bodies.isFixed(slot);
      if (isRemoved) this.forget(slot);
      else this.addSamplesBefore(slot, count, time);
    }
    for (const slot of now.thirds === 0 ? this.addUneventful(time) : pendulumSlots) {
      if (!reader.hasBegun(slot)) this.takeForces(slot);
      else if (!this.isLone(slot)) continue;
      // Between ticks the kernel has left every motion in the columns.
      if (now.thirds === 0) reader.add(slot, time, bodies.angle[slot], bodies.velocity[slot]);
      else reader.add(slot, time, bodies.motionAt(slot, atSeconds, motion).angle, motion.velocity);
    }
  }

  /** In place of `sample`, where a run ends. No leg ends there. */
  sampleEnd(): void {
    const { bodies, atSeconds } = this.world;
    for (const assembly of bodies.allAssemblies()) this.legs.sample(assembly, atSeconds);
    this.sample();
  }

  /** Call it after `sample`, for a pendulum that has been changed. */
  takeForces(slot: number): void {
    const { bodies } = this.world;
    const stiffness = bodies.assemblyOf(slot) ? NaN : bodies.stiffness[slot];
    this.forces.set([stiffness, bodies.damping[slot], bodies.freeDrive[slot]], 3 * slot);
    const count = Math.ceil((Math.sqrt(stiffness) * TICK_SECONDS) / MOST_PHASE_BETWEEN_SAMPLES);
    if (count > 1) this.samplesInTick.set(slot, count);
    else this.samplesInTick.delete(slot);
  }

  presenceOf(slot: number): Presence {
    const { reader } = this;
    const time = reader.latestTimeOf(slot);
    return { time, isMoving: isMoving(reader.latestVelocityOf(slot)), isAtRest: reader.isAtRest(slot) };
  }

  /** At the end of a tick. Returns the slots that are left, so that this loop is small enough to be fast. */
  private addUneventful(time: number): number[] {
    const { reader } = this;
    const { pendulumSlots, angle, velocity } = this.world.bodies;
    const left: number[] = [];
    for (let index = 0; index < pendulumSlots.length; index++) {
      const slot = pendulumSlots[index];
      if (!this.isLone(slot) || !reader.addIfUneventful(slot, time, angle[slot], velocity[slot])) left.push(slot);
    }
    return left;
  }

  private isLone(slot: number): boolean {
    return !Number.isNaN(this.forces[3 * slot]);
  }

  private forcesOn(slot: number): LoneForces {
    const { forces } = this;
    return { stiffness: forces[3 * slot], damping: forces[3 * slot + 1], drive: forces[3 * slot + 2] };
  }

  /** Flies a quick pendulum again from its latest sample, until `time` or an impact. */
  private addSamplesBefore(slot: number, count: number, time: number): void {
    const { reader } = this;
    const start = reader.latestSampleOf(slot);
    const impactTime = reader.firstImpactTimeOf(slot);
    const seconds = Math.min(time, impactTime) - start.time;
    for (let index = 1, sample = start; index < count; index++) {
      sample = flown(sample, this.forcesOn(slot), start.time + (seconds * index) / count);
      reader.add(slot, sample.time, sample.angle, sample.angularVelocity);
    }
    reader.noteImpact(slot, impactTime);
  }
}
