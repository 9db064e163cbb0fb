import type { Bodies } from '../../dynamics/bodies.js';
import { Motion } from '../../dynamics/motion.js';
import type { EventRecord } from '../../model/reports.js';
import { pendulumOf } from '../../model/scenario.js';
import type { Measures, WholeSwing } from '../../model/swing-meter.js';
import { secondsOf, TICK_SECONDS } from '../../model/time.js';
import type { News, Simulation } from '../simulation.js';
import type { Leg } from './kept-paths.js';
import { agree, flown, interpolatedPath, narrowedPath, type Path } from './paths.js';
import { Reflights } from './reflights.js';
import { SwingMeters } from './swing-meters.js';

/** rad. Samples further apart than this in the phase of a small swing might have two reversals between them. */
const MOST_PHASE_BETWEEN_SAMPLES = 1;

/** Samples every pendulum of a run for its meter. It only looks at the run. */
export class SwingRecorder {
  private readonly meters = new SwingMeters(
    (slot, leg) => this.pathInAssembly(slot, leg),
    (slot) => this.noteWholeSwing(slot),
  );
  /** By slot, for those that need several samples in a tick. */
  private readonly samplesInTick = new Map<number, number>();
  private wasReturnDue = false;
  private readonly motion = new Motion();
  private readonly reflights = new Reflights();
  /** By id, as the numbers of one after another. They outlast a meter's record, which a jump ends. */
  private readonly wholeSwings = new Map<number, number[]>();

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
    const numbers = this.wholeSwings.get(id) ?? [];
    const swings: WholeSwing[] = [];
    for (let at = 0; at < numbers.length; at += 3)
      swings.push({ startTime: numbers[at], period: numbers[at + 1], amplitude: numbers[at + 2] });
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
    const flight = meters.flightOf(slot);
    if (!flight || !meters.hasBegun(slot) || bodies.isVacant(slot) || bodies.isFixed(slot)) return;
    const start = meters.latestSampleOf(slot);
    const impactTime = meters.firstImpactTimeOf(slot);
    for (let index = 1, sample = start; index < count; index++) {
      sample = flown(sample, flight, start.time + ((Math.min(time, impactTime) - start.time) * index) / count);
      meters.add(slot, sample.time, sample.angle, sample.angularVelocity);
    }
    meters.noteImpact(slot, impactTime);
  }

  /** For the flight from the latest sample on. */
  private takeForces(slot: number): void {
    const flight = this.simulation.world.bodies.mechanismOf(slot).soloFlight(slot);
    const count = Math.ceil(((flight?.frequency ?? 0) * TICK_SECONDS) / MOST_PHASE_BETWEEN_SAMPLES);
    this.meters.setFlight(slot, flight);
    if (count > 1) this.samplesInTick.set(slot, count);
    else this.samplesInTick.delete(slot);
  }

  private noteWholeSwing(slot: number): void {
    const id = this.simulation.world.bodies.rank[slot];
    const numbers = this.wholeSwings.get(id);
    if (numbers && !this.keepsEverySwing) return;
    const { startTime, period, amplitude } = this.meters.latestWholeSwing(slot);
    if (numbers) numbers.push(startTime, period, amplitude);
    else this.wholeSwings.set(id, [startTime, period, amplitude]);
  }

  private pathInAssembly(slot: number, leg: Leg): Path {
    const { impactTime, hasImpact } = leg;
    const before = { time: leg.time, angle: leg.angle, angularVelocity: leg.velocity };
    const after = { time: leg.endTime, angle: leg.endAngle, angularVelocity: leg.endVelocity };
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
