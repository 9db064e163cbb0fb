import type { Bodies } from '../../../core/dynamics/bodies/bodies.js';
import { DOUBLES_PER_FLIGHT } from '../../../core/dynamics/lone/rows-for-instances.js';
import { completeFreeLegs } from '../../../core/dynamics/lone/legs.js';
import type { Flights } from '../../../core/dynamics/begin-and-finish-tick.js';
import { affordableTicks } from '../../../core/engine/limits/total-speed-limit.js';
import type { World } from '../../../core/engine/world.js';
import type { Mark } from '../../interlock/messages.js';
import type { Answer } from '../../common/master-instance-messages.js';
import { secondsOf } from '../../../core/basics/time.js';
import type { Clock } from '../io-interfaces.js';
import type { Instances } from './instances-interface.js';
import { PortionMirror } from './pendulums-held-by-instance.js';
import { AdaptiveTimeout } from './adaptive-timeout.js';
import { WindowSizer } from './lookahead-window-size.js';

/** Heartbeats after which an unanswered window is asked for again. A silent instance is given up on sooner. */
const MOST_WAITING_BEATS = 6;

const FRESH_MS = 50;
/** By who moves time: a step, a controller with a deadline, or a step that has changed every body. */
const MOST_FLIGHTS_ALONE = { step: 256, controller: 256, packed: 65_536 };

interface Window {
  firstTick: number;
  ticks: number;
  plannedTicks: number;
  flightCount: number;
  isRealTime: boolean;
  usedCount: number;
  askedAtMs: number;
  answerMs: number;
  waitingBeats: number;
}

/** Has the instances fly one simulation's mechanisms ahead, a window of ticks at a time. */
export class Lookahead implements Flights {
  private readonly portions: PortionMirror[];
  private readonly sizer = new WindowSizer();
  private readonly timeout = new AdaptiveTimeout(MOST_WAITING_BEATS, 1);
  private window: Window | undefined;
  private answeredAtMs = -Infinity;
  private dealt: { bodies: Bodies; slots: readonly number[]; leads: readonly number[]; placement: number } | undefined;

  constructor(
    private readonly simulation: string,
    private readonly pool: Instances,
    private readonly clock: Clock,
  ) {
    this.portions = pool.peers.map(() => new PortionMirror());
  }

  /** By instance. */
  pendulumCounts(bodies: Bodies): number[] {
    this.deal(bodies);
    return this.portions.map(({ pendulumCount }) => pendulumCount);
  }

  /** The instances that have something to fly, if only a cart. */
  owners(bodies: Bodies): number[] {
    this.deal(bodies);
    return this.portions.flatMap(({ isEmpty }, instanceId) => (isEmpty ? [] : instanceId));
  }

  planTick(bodies: Bodies, tick: number): boolean {
    const window = this.windowFor(bodies, tick);
    if (!window || !this.isAnswered()) return false;
    for (const portion of this.portions) {
      if (portion.flights)
        window.usedCount +=
          portion.pendulumCount - portion.fillTick(bodies, portion.flights, window.plannedTicks, window.ticks);
    }
    completeFreeLegs(bodies, bodies.listLone());
    window.plannedTicks++;
    return true;
  }

  /**
   * No, for a few flights just after the instances have been heard from: a fast loop would only wait for the wire.
   * Nor at any time, unless it is a plain step's.
   */
  isWorthAsking({ bodies, now }: World, ticks: number, mover: keyof typeof MOST_FLIGHTS_ALONE): boolean {
    const isFresh = mover !== 'step' || this.clock.monotonicMs() - this.answeredAtMs < FRESH_MS;
    const isFew = ticks * bodies.pendulumCount <= MOST_FLIGHTS_ALONE[mover];
    return !(isFresh && isFew && this.isLoaded(bodies) && !this.windowFor(bodies, now.tick));
  }

  /** Asks for a window from the present tick, unless one is on its way. */
  request(world: World, wantedTicks: number, mark: Mark, isRealTime = false): void {
    const { bodies, now } = world;
    if (this.windowFor(bodies, now.tick)) return;
    this.endWindow();
    const ticks = affordableTicks(bodies, this.sizer.ticksFor(wantedTicks, doublesPerTickOf(bodies)));
    this.order(world, ticks, mark);
    const flightCount = ticks * bodies.pendulumCount;
    const askedAtMs = this.clock.monotonicMs();
    this.window = {
      firstTick: now.tick,
      ticks,
      plannedTicks: 0,
      flightCount,
      isRealTime,
      usedCount: 0,
      askedAtMs,
      answerMs: 0,
      waitingBeats: 0,
    };
  }

  /** Gives the instances the present state, and drops what they have flown ahead. */
  commit(world: World, mark: Mark): void {
    this.deal(world.bodies);
    this.endWindow();
    this.order(world, 0, mark);
  }

  /** Whether every owner holds a portion, if an old one. It needs one to ack. */
  isLoaded(bodies: Bodies): boolean {
    this.deal(bodies);
    return this.portions.every(({ isEmpty, isLoaded, generation }) => isEmpty || (isLoaded && generation > 0));
  }

  isAnswered(): boolean {
    return this.portions.every(({ isEmpty, flights }) => isEmpty || flights !== undefined);
  }

  /** Returns false if the instance refused, and must be loaded again. */
  accept(instanceId: number, { generation, flights, refusal }: Answer): boolean {
    const portion = this.portions[instanceId];
    const { window } = this;
    if (generation !== portion.generation || portion.flights) return true;
    if (refusal !== '' || flights.length !== (window?.ticks ?? 0) * portion.doublesPerTick) return false;
    if (!window) return true;
    portion.flights = flights;
    if (this.isAnswered()) this.timeout.noteAnswerAfter(window.waitingBeats);
    this.answeredAtMs = this.clock.monotonicMs();
    window.answerMs = this.answeredAtMs - window.askedAtMs;
    return true;
  }

  /** The instance may have lost its portion, so the next order to it is a load. */
  distrust(instanceId: number): void {
    this.portions[instanceId].generation = 0;
    this.endWindow();
  }

  /** Returns whether it gave up on an answer. */
  beat(): boolean {
    if (!this.window || this.isAnswered() || !this.timeout.runsOutAt(++this.window.waitingBeats)) return false;
    this.endWindow();
    return true;
  }

  private windowFor(bodies: Bodies, tick: number): Window | undefined {
    this.deal(bodies);
    const { window } = this;
    return window && window.plannedTicks < window.ticks && window.firstTick + window.plannedTicks === tick
      ? window
      : undefined;
  }

  private endWindow(): void {
    const { window } = this;
    if (!window) return;
    if (window.plannedTicks > 0) this.sizer.learn(window);
    // The instances stand at the window's end, which an unfinished window has not reached.
    if (window.plannedTicks < window.ticks) for (const portion of this.portions) portion.generation = 0;
    this.window = undefined;
  }

  /** Deals the mechanisms out again, each by its lowest id, if they or the instances have changed. */
  private deal(bodies: Bodies): void {
    const { dealt, pool, portions } = this;
    const { loneSlots: slots, assemblyLeads: leads } = bodies;
    if (dealt?.slots === slots && dealt.leads === leads && dealt.placement === pool.placement) return;
    this.endWindow();
    for (const portion of portions) {
      portion.slots = [];
      portion.assemblies.leads = [];
      // Revisions are unique only within one set of bodies.
      if (dealt?.bodies !== bodies) portion.generation = 0;
    }
    for (const slot of slots) portions[pool.ownerOf(bodies.rank[slot])].slots.push(slot);
    for (const portion of portions) portion.pendulumCount = portion.slots.length;
    for (const lead of leads) {
      const portion = portions[pool.ownerOf(bodies.rank[lead])];
      portion.assemblies.leads.push(lead);
      portion.pendulumCount += bodies.pendulumCountWith(lead);
    }
    this.dealt = { bodies, slots, leads, placement: pool.placement };
  }

  private order({ bodies, now, atSeconds }: World, ticks: number, mark: Mark): void {
    this.portions.forEach((portion, instanceId) => {
      const peer = this.pool.peers[instanceId];
      const rowCount = portion.slots.length;
      portion.flights = undefined;
      if (!peer.isReady || (portion.isEmpty && !portion.isLoaded)) {
        portion.generation = 0;
        return;
      }
      const baseGeneration = portion.generation;
      const updates = portion.takeUpdates(bodies, atSeconds);
      const assemblies = portion.assemblies.takeUpdates(bodies, atSeconds, baseGeneration === 0);
      const generation = (portion.generation = this.pool.nextGeneration());
      portion.isLoaded = !portion.isEmpty;
      peer.send({
        simulation: this.simulation,
        generation,
        baseGeneration,
        time: secondsOf(now),
        firstTick: now.tick,
        ticks,
        rowCount,
        updates,
        ...(assemblies && { assemblies }),
        ...mark,
      });
    });
  }
}

function doublesPerTickOf(bodies: Bodies): number {
  return bodies
    .allAssemblies()
    .reduce((count, { flightSize }) => count + flightSize, bodies.loneSlots.length * DOUBLES_PER_FLIGHT);
}
