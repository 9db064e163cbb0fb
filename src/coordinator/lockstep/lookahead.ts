import type { Bodies } from '../../collision/bodies.js';
import { completeFreeSteps, type Flights } from '../../collision/steps.js';
import { affordableTicks } from '../../engine/total-pace.js';
import type { World } from '../../engine/world.js';
import type { Mark } from '../../interlock/messages.js';
import type { Answer } from '../../model/lockstep.js';
import { secondsOf } from '../../model/time.js';
import type { Clock } from '../ports.js';
import type { InstancePool } from './instance-pool.js';
import { LentShare } from './lent-share.js';
import { DOUBLES_PER_FLIGHT } from './packing.js';
import { Patience } from './patience.js';
import { WindowSizer } from './window-sizer.js';

/** Heartbeats after which an unanswered window is asked for again. A silent instance is given up on sooner. */
const MOST_WAITING_BEATS = 6;

interface Window {
  firstTick: number;
  ticks: number;
  plannedTicks: number;
  flightCount: number;
  usedCount: number;
  askedAtMs: number;
  answerMs: number;
  waitingBeats: number;
}

/** Has the instances fly one simulation's pendulums ahead, a window of ticks at a time. */
export class Lookahead implements Flights {
  private readonly shares: LentShare[];
  private readonly sizer = new WindowSizer();
  private readonly patience = new Patience(MOST_WAITING_BEATS, 1);
  private window: Window | undefined;
  private dealt: { bodies: Bodies; slots: readonly number[]; placement: number } | undefined;

  constructor(
    private readonly simulation: string,
    private readonly pool: InstancePool,
    private readonly clock: Clock,
  ) {
    this.shares = pool.peers.map(() => new LentShare());
  }

  /** By instance. */
  pendulumCounts(bodies: Bodies): number[] {
    this.deal(bodies);
    return this.shares.map(({ slots }) => slots.length);
  }

  planTick(bodies: Bodies, tick: number): boolean {
    const window = this.windowFor(bodies, tick);
    if (!window || !this.isAnswered()) return false;
    for (const share of this.shares) {
      if (share.flights)
        window.usedCount += share.slots.length - share.fillTick(bodies, share.flights, window.plannedTicks);
    }
    completeFreeSteps(bodies);
    window.plannedTicks++;
    return true;
  }

  /** Asks for a window from the present tick, unless one is on its way. */
  request(world: World, wantedTicks: number, mark: Mark): void {
    const { bodies, now } = world;
    if (this.windowFor(bodies, now.tick)) return;
    this.endWindow();
    const ticks = affordableTicks(bodies, this.sizer.ticksFor(wantedTicks, bodies.pendulumCount));
    this.order(world, ticks, mark);
    const flightCount = ticks * bodies.pendulumCount;
    const askedAtMs = this.clock.monotonicMs();
    this.window = {
      firstTick: now.tick,
      ticks,
      plannedTicks: 0,
      flightCount,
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

  /** Whether every owner holds a share, if an old one. It needs one to ack. */
  isLoaded(bodies: Bodies): boolean {
    this.deal(bodies);
    return this.shares.every(({ slots, isLoaded, generation }) => slots.length === 0 || (isLoaded && generation > 0));
  }

  isAnswered(): boolean {
    return this.shares.every(({ slots, flights }) => slots.length === 0 || flights !== undefined);
  }

  /** Returns false if the instance refused, and must be loaded again. */
  accept(instanceId: number, { generation, flights, refusal }: Answer): boolean {
    const share = this.shares[instanceId];
    const { window } = this;
    if (generation !== share.generation || share.flights) return true;
    if (refusal !== '' || flights.length !== (window?.ticks ?? 0) * share.slots.length * DOUBLES_PER_FLIGHT)
      return false;
    if (!window) return true;
    share.flights = flights;
    if (this.isAnswered()) this.patience.noteAnswerAfter(window.waitingBeats);
    window.answerMs = this.clock.monotonicMs() - window.askedAtMs;
    return true;
  }

  /** The instance may have lost its share, so the next order to it is a load. */
  distrust(instanceId: number): void {
    this.shares[instanceId].generation = 0;
    this.endWindow();
  }

  /** Returns whether it gave up on an answer. */
  beat(): boolean {
    if (!this.window || this.isAnswered() || !this.patience.runsOutAt(++this.window.waitingBeats)) return false;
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
    if (window.plannedTicks < window.ticks) for (const share of this.shares) share.generation = 0;
    this.window = undefined;
  }

  /** Deals the pendulums out again if they, or the instances, have changed. */
  private deal(bodies: Bodies): void {
    const { dealt, pool, shares } = this;
    const slots = bodies.pendulumSlots;
    if (dealt?.slots === slots && dealt.placement === pool.placement) return;
    this.endWindow();
    for (const share of shares) {
      share.slots = [];
      // Revisions are unique only within one set of bodies.
      if (dealt?.bodies !== bodies) share.generation = 0;
    }
    for (const slot of slots) shares[pool.ownerOf(bodies.rank[slot])].slots.push(slot);
    this.dealt = { bodies, slots, placement: pool.placement };
  }

  private order({ bodies, now, atSeconds }: World, ticks: number, mark: Mark): void {
    this.shares.forEach((share, instanceId) => {
      const peer = this.pool.peers[instanceId];
      const rowCount = share.slots.length;
      share.flights = undefined;
      if (!peer.isReady || (rowCount === 0 && !share.isLoaded)) {
        share.generation = 0;
        return;
      }
      const baseGeneration = share.generation;
      const updates = share.takeUpdates(bodies, atSeconds);
      const generation = (share.generation = this.pool.nextGeneration());
      share.isLoaded = rowCount > 0;
      peer.send({
        simulation: this.simulation,
        generation,
        baseGeneration,
        time: secondsOf(now),
        firstTick: now.tick,
        ticks,
        rowCount,
        updates,
        ...mark,
      });
    });
  }
}
