import type { Bodies } from '../../dynamics/bodies.js';
import type { News, Simulation } from '../simulation.js';
import type { EventRecord } from '../../model/reports.js';
import { pendulumOf } from '../../model/scenario.js';
import { isUneventful, type Measures, type Path, type WholeSwing } from '../../model/swing-meter.js';
import { secondsOf } from '../../model/time.js';
import { Motion } from '../../dynamics/motion.js';
import { PendulumGauge } from './pendulum-gauge.js';
import { type Narrower, Reflights } from './reflights.js';

/** The latest sample of each slot. `isWithheld` if its gauge has not seen it; `isNeeded` if it must see the next. */
const FIELD = { angle: 0, velocity: 1, impactTime: 2, isWithheld: 3, isNeeded: 4 } as const;
const FIELD_COUNT = 5;

/** Measures every pendulum of a run, which it only looks at. Gauges are slow to reach, so they skip dull samples. */
export class SwingRecorder {
  /** By slot. */
  private readonly gauges: (PendulumGauge | undefined)[] = [];
  private latest = new Float64Array(0);
  private latestTime = 0;
  private wasReturnDue = false;
  private readonly motion = new Motion();
  private readonly reflights = new Reflights();

  /** By id. They outlast a gauge, which a jump ends. */
  private readonly wholeSwings = new Map<number, WholeSwing[]>();

  constructor(
    private readonly simulation: Simulation,
    private readonly keepsEverySwing = false,
  ) {}

  /** Call it at the start, and whenever time has moved, by a tick at most. */
  look(news: News | undefined): void {
    const { now, control, world } = this.simulation;
    // A cycle does not span a jump, such as a stop-and-reset's return.
    const hasReturned = this.wasReturnDue;
    this.makeRoom();
    if (hasReturned) for (const slot of world.bodies.pendulumSlots) this.forget(slot);
    this.wasReturnDue = control.isReturnDue;
    for (const { pendulum, otherPendulum, cart, time } of news?.collisions ?? []) {
      for (const id of [pendulum, otherPendulum]) if (id !== undefined) this.noteImpact(world.bodies.slotOf(id), time);
      if (cart !== undefined) this.noteImpact(world.bodies.carriageOf(cart), time);
    }
    const changedSlots = news?.events.flatMap((record) => this.noteEvent(record) ?? []);
    // Other instants are there only because somebody looked, and must not show in the result.
    if (now.thirds === 0 || hasReturned || changedSlots?.length || control.isFinished) this.sample();
    for (const slot of changedSlots ?? []) {
      this.caughtUp(slot).takeForces(world.bodies, slot);
      this.latest[slot * FIELD_COUNT + FIELD.isNeeded] = 1;
    }
  }

  measuresOf(id: number): Measures {
    const slot = this.simulation.world.bodies.slotOf(id);
    const measures: Measures = slot === undefined ? { motion: 'no-whole-swing' } : this.caughtUp(slot).read();
    const swings = this.wholeSwings.get(id) ?? [];
    if (swings.length > 0) measures.firstSwing = swings[0];
    if (this.keepsEverySwing) measures.swings = swings;
    return measures;
  }

  private sample(): void {
    const { latest, motion } = this;
    const { bodies, atSeconds, now } = this.simulation.world;
    const { pendulumSlots } = bodies;
    const time = secondsOf(now);
    for (let index = 0; index < pendulumSlots.length; index++) {
      const slot = pendulumSlots[index];
      const at = slot * FIELD_COUNT;
      const { angle, velocity } = bodies.motionAt(slot, atSeconds, motion);
      const isDull =
        latest[at + FIELD.isNeeded] === 0 &&
        isUneventful(latest[at + FIELD.angle], latest[at + FIELD.velocity], angle, velocity);
      if (!isDull) {
        const gauge = this.caughtUp(slot);
        gauge.add(time, angle, velocity, latest[at + FIELD.impactTime]);
        latest[at + FIELD.isNeeded] = Number(gauge.isQuick);
      }
      latest[at + FIELD.angle] = angle;
      latest[at + FIELD.velocity] = velocity;
      latest[at + FIELD.impactTime] = Infinity;
      latest[at + FIELD.isWithheld] = Number(isDull);
    }
    this.latestTime = time;
    this.reflights.noteStart(this.simulation.world);
  }

  /** The slot's gauge, which has then seen the latest sample. */
  private caughtUp(slot: number): PendulumGauge {
    const { gauges, latest } = this;
    const at = slot * FIELD_COUNT;
    let gauge = gauges[slot];
    if (!gauge) {
      const id = this.simulation.world.bodies.rank[slot];
      const swings = this.wholeSwings.get(id) ?? [];
      this.wholeSwings.set(id, swings);
      gauge = gauges[slot] = new PendulumGauge(
        this.askReflight.bind(this, slot),
        swings,
        this.keepsEverySwing ? Infinity : 1,
      );
      gauge.takeForces(this.simulation.world.bodies, slot);
    }
    if (latest[at + FIELD.isWithheld])
      gauge.add(this.latestTime, latest[at + FIELD.angle], latest[at + FIELD.velocity]);
    latest[at + FIELD.isWithheld] = 0;
    return gauge;
  }

  private askReflight(slot: number, narrow: Narrower): Path['narrowed'] {
    return this.reflights.ask(this.simulation.world, slot, narrow);
  }

  private forget(slot: number): void {
    this.gauges[slot] = undefined;
    this.latest.fill(0, slot * FIELD_COUNT, (slot + 1) * FIELD_COUNT);
  }

  /** A sample of zeros is never dull, so a new slot gets its gauge. */
  private makeRoom(): void {
    const length = this.simulation.world.bodies.slotCount * FIELD_COUNT;
    if (length <= this.latest.length) return;
    const grown = new Float64Array(Math.max(length, 2 * this.latest.length));
    grown.set(this.latest);
    this.latest = grown;
  }

  /** It goes through links and carts, but not through springs. */
  private noteImpact(slot: number | undefined, time: number): void {
    if (slot === undefined) return;
    const { bodies } = this.simulation.world;
    const top = topOf(bodies, slot);
    for (const member of bodies.slotsWith(slot)) {
      const at = member * FIELD_COUNT + FIELD.impactTime;
      if (topOf(bodies, member) === top) this.latest[at] = Math.min(this.latest[at], time);
    }
  }

  /** Returns the slot of the pendulum that it changed. */
  private noteEvent({ event, status }: EventRecord): number | undefined {
    const id = status === 'executed' ? pendulumOf(event) : undefined;
    const slot = id === undefined ? undefined : this.simulation.world.bodies.slotOf(id);
    if (slot === undefined) return undefined;
    const hasJumped = event.addPendulum !== undefined || event.set?.angle !== undefined || Boolean(event.push?.angle);
    if (hasJumped) this.forget(slot);
    else this.noteImpact(slot, secondsOf(this.simulation.now));
    return slot;
  }
}

function topOf(bodies: Bodies, slot: number): number {
  const holder = bodies.holderOf(slot);
  return holder === undefined ? slot : topOf(bodies, holder);
}
