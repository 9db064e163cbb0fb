import { motionAt } from '../collision/steps.js';
import type { News, Simulation } from '../engine/simulation.js';
import type { EventRecord } from '../model/reports.js';
import { pendulumOf } from '../model/scenario.js';
import type { Swing } from '../model/swing-meter.js';
import { secondsOf } from '../model/time.js';
import { Motion } from '../physics/flight.js';
import { PendulumGauge } from './pendulum-gauge.js';

/** Measures every pendulum of a run, which it only looks at. */
export class SwingRecorder {
  /** By slot. */
  private gauges: (PendulumGauge | undefined)[] = [];
  private wasReturnDue = false;
  private readonly motion = new Motion();

  constructor(private readonly simulation: Simulation) {}

  /** Call it at the start, and whenever time has moved, by a tick at most. */
  look(news: News | undefined): void {
    const { now, control, world } = this.simulation;
    // A cycle does not span a jump, such as a stop-and-reset's return.
    const hasReturned = this.wasReturnDue;
    if (hasReturned) this.gauges = [];
    this.wasReturnDue = control.isReturnDue;
    for (const { pendulum, otherPendulum, time } of news?.collisions ?? []) {
      this.noteImpact(pendulum, time);
      this.noteImpact(otherPendulum, time);
    }
    const changedSlots = news?.events.flatMap((record) => this.noteEvent(record) ?? []);
    // Other instants are there only because somebody looked, and must not show in the result.
    if (now.thirds === 0 || hasReturned || changedSlots?.length || control.isFinished) this.sample();
    for (const slot of changedSlots ?? []) this.gauges[slot]?.takeForces(world.bodies, slot);
  }

  swingOf(id: number): Swing {
    return this.gaugeOf(id)?.read() ?? { motion: 'no-whole-swing' };
  }

  private sample(): void {
    const { gauges, motion } = this;
    const { bodies, atSeconds, now } = this.simulation.world;
    const time = secondsOf(now);
    for (const slot of bodies.pendulumSlots) {
      const { angle, velocity } = motionAt(bodies, slot, atSeconds, motion);
      let gauge = gauges[slot];
      if (!gauge) (gauge = gauges[slot] = new PendulumGauge()).takeForces(bodies, slot);
      gauge.add(time, angle, velocity);
    }
  }

  private noteImpact(id: number | undefined, time: number): void {
    const gauge = id === undefined ? undefined : this.gaugeOf(id);
    if (gauge) gauge.impactTime = Math.min(gauge.impactTime, time);
  }

  /** Returns the slot of the pendulum that it changed. */
  private noteEvent({ event, status }: EventRecord): number | undefined {
    const id = status === 'executed' ? pendulumOf(event) : undefined;
    const slot = id === undefined ? undefined : this.simulation.world.bodies.slotOf(id);
    if (slot === undefined) return undefined;
    const hasJumped = event.addPendulum !== undefined || event.set?.angle !== undefined || Boolean(event.push?.angle);
    if (hasJumped) this.gauges[slot] = undefined;
    else this.noteImpact(id, secondsOf(this.simulation.now));
    return slot;
  }

  private gaugeOf(id: number): PendulumGauge | undefined {
    const slot = this.simulation.world.bodies.slotOf(id);
    return slot === undefined ? undefined : this.gauges[slot];
  }
}
