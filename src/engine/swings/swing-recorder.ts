import type { Bodies } from '../../dynamics/bodies.js';
import { Motion } from '../../dynamics/motion.js';
import type { EventRecord } from '../../model/reports.js';
import { pendulumOf } from '../../model/scenario.js';
import type { Measures } from '../../model/swings.js';
import { secondsOf, TICK_SECONDS } from '../../model/time.js';
import type { News, Simulation } from '../simulation.js';
import type { Leg } from './kept-paths.js';
import { agree, flown, interpolatedPath, narrowedPath, type Path } from './paths.js';
import { Reflights } from './reflights.js';
import { SwingMeters } from './swing-meters.js';
import { WholeSwings } from './whole-swings.js';

/** rad. Samples further apart than this in the phase of a small swing might have two reversals between them. */
const MOST_PHASE_BETWEEN_SAMPLES = 1;

/** Samples every pendulum of a run for its meter. It only looks at the run. */
export class SwingRecorder {
  private readonly meters = new SwingMeters(
    (slot, leg) => this.pathInAssembly(slot, leg),
    (slot, isFirst) => this.noteWholeSwing(slot, isFirst),
  );
  /** By slot, for those that need several samples in a tick. */
  private readonly samplesInTick = new Map<number, number>();
  private wasReturnDue = false;
  private readonly motion = new Motion();
  private readonly reflights = new Reflights();
  private readonly wholeSwings = new WholeSwings();

  constructor(
    private readonly simulation: Simulation,
    private readonly keepsEverySwing = false,
  ) {}

  /** Call it at the start, and whenever time has moved, by a tick at most. */
  look(news: News | undefined): void {
    const { now, control, world } = this.simulation;
    // A cycle does not span a jump, such as a stop-and-reset's return.
    const hasReturned = this.wasReturnDue;
    this.meters.growTo(world.bodies.slotCount);
    if (hasReturned) for (const slot of world.bodies.pendulumSlots) this.meters.forget(slot);
    this.wasReturnDue = control.isReturnDue;
    for (const { pendulum, otherPendulum, cart, time } of news?.collisions ?? []) {
      if (pendulum !== undefined) this.noteImpact(world.bodies.slotOf(pendulum), time);
      if (otherPendulum !== undefined) this.noteImpact(world.bodies.slotOf(otherPendulum), time);
      if (cart !== undefined) this.noteImpact(world.bodies.carriageOf(cart), time);
    }
    const changedSlots = news?.events.flatMap((record) => this.noteEvent(record) ?? []);
    // Other instants are there only because somebody looked, and must not show in the result.
    if (now.thirds === 0 || hasReturned || changedSlots?.length || control.isFinished) this.sample();
    for (const slot of changedSlots ?? []) this.takeForces(slot);
  }

  measuresOf(id: number): Measures {
    const slot = this.simulation.world.bodies.slotOf(id);
    const measures: Measures = slot === undefined ? { motion: 'no-whole-swing' } : this.meters.read(slot);
    const swings = this.wholeSwings.of(id);
    if (swings.length > 0) measures.firstSwing = swings[0];
    if (this.keepsEverySwing) measures.swings = swings;
    return measures;
  }

  private sample(): void {
    const { meters, motion } = this;
    const { bodies, atSeconds, now } = this.simulation.world;
    const { pendulumSlots } = bodies;
    const time = secondsOf(now);
    for (const [slot, count] of this.samplesInTick) this.addSamplesBefore(slot, count, time);
    for (let index = 0; index < pendulumSlots.length; index++) {
      const slot = pendulumSlots[index];
      if (!meters.hasBegun(slot)) this.takeForces(slot);
      // Between ticks the kernel has left every motion in the columns.
      if (now.thirds === 0) meters.add(slot, time, bodies.angle[slot], bodies.velocity[slot]);
      else meters.add(slot, time, bodies.motionAt(slot, atSeconds, motion).angle, motion.velocity);
    }
    this.reflights.noteStart(this.simulation.world);
  }

  /** Flies a quick pendulum again from its latest sample, until `time` or an impact. */
  private addSamplesBefore(slot: number, count: number, time: number): void {
    const { meters } = this;
    const { bodies } = this.simulation.world;
    const isStillLone = !bodies.isVacant(slot) && !bodies.isFixed(slot) && !bodies.rails.has(slot);
    if (!isStillLone || !meters.hasBegun(slot)) return;
    const start = meters.latestSampleOf(slot);
    const impactTime = meters.firstImpactTimeOf(slot);
    for (let index = 1, sample = start; index < count; index++) {
      sample = flown(
        sample,
        meters.forcesOn(slot),
        start.time + ((Math.min(time, impactTime) - start.time) * index) / count,
      );
      meters.add(slot, sample.time, sample.angle, sample.angularVelocity);
    }
    meters.noteImpact(slot, impactTime);
  }

  /** For the flight from the latest sample on. */
  private takeForces(slot: number): void {
    const { bodies } = this.simulation.world;
    const forces = bodies.assemblyOf(slot)
      ? undefined
      : { stiffness: bodies.stiffness[slot], damping: bodies.damping[slot], drive: bodies.freeDrive[slot] };
    const count = Math.ceil((Math.sqrt(forces?.stiffness ?? 0) * TICK_SECONDS) / MOST_PHASE_BETWEEN_SAMPLES);
    this.meters.setForces(slot, forces);
    if (count > 1) this.samplesInTick.set(slot, count);
    else this.samplesInTick.delete(slot);
  }

  private noteWholeSwing(slot: number, isFirst: boolean): void {
    if (!isFirst && !this.keepsEverySwing) return;
    const id = this.simulation.world.bodies.rank[slot];
    if (this.keepsEverySwing || !this.wholeSwings.has(id)) this.wholeSwings.add(id, this.meters.latestWholeSwing(slot));
  }

  private pathInAssembly(slot: number, { before, after, impactTime, hasImpact }: Leg): Path {
    const narrowed = this.reflights.ask(this.simulation.world, slot, (motionAt) =>
      hasImpact || agree(motionAt(after.time), after) ? narrowedPath(motionAt, before, after, impactTime) : undefined,
    );
    return { ...interpolatedPath(before, after), endTime: Math.min(impactTime, after.time), hasImpact, narrowed };
  }

  /** It goes through links and carts, but not through springs. */
  private noteImpact(slot: number | undefined, time: number): void {
    if (slot === undefined) return;
    const { bodies } = this.simulation.world;
    const assembly = bodies.assemblyOf(slot);
    if (!assembly) this.meters.noteImpact(slot, time);
    else
      for (const member of assembly.slots)
        if (topOf(bodies, member) === topOf(bodies, slot)) this.meters.noteImpact(member, time);
  }

  /** Returns the slot of the pendulum that it changed. */
  private noteEvent({ event, status }: EventRecord): number | undefined {
    const id = status === 'executed' ? pendulumOf(event) : undefined;
    const slot = id === undefined ? undefined : this.simulation.world.bodies.slotOf(id);
    if (slot === undefined) return undefined;
    const hasJumped = event.addPendulum !== undefined || event.set?.angle !== undefined || Boolean(event.push?.angle);
    if (hasJumped) this.meters.forget(slot);
    else this.noteImpact(slot, secondsOf(this.simulation.now));
    return slot;
  }
}

function topOf(bodies: Bodies, slot: number): number {
  const holder = bodies.holderOf(slot);
  return holder === undefined ? slot : topOf(bodies, holder);
}
