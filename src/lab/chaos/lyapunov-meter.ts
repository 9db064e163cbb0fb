// Lyapunov exponents of a run. The variational equations are flown beside it, from one look to the next and each time from
// the run's own state. So they follow its very path, and change none of its bits. If they arrive anywhere else than the
// run does, something has happened that they know nothing of.
import {
  compareInstants,
  earlierOf,
  instantOf,
  NEVER,
  secondsOf,
  secondsOfThirds,
  TICKS_PER_SECOND,
  type Instant,
} from '../../core/basics/time.js';
import { nameOf } from '../../core/dynamics/assembly/flight/flight-errors.js';
import type { Simulation } from '../../core/engine/simulation.js';
import { kindOf } from '../../core/model/event-kinds.js';
import type { Observer } from '../runs/run-samplers.js';
import { GrowthRates, type Exponent } from './growth-rates.js';
import { cannotFollow, Neighbours, type Wanted } from './neighbours.js';
import { present } from '../../core/basics/without-undefined.js';

const MOST_TICKS_BETWEEN_LOOKS = 120;
const LEAST_LOOKS = 100;
/** The logarithm of the growth between two looks that is aimed at, so that rounding cannot part the two paths. */
const GROWTH_BETWEEN_LOOKS = 4;
/** Of 1 plus a number's size. */
const SAME_STATE_SHARE = 1e-5;

export class LyapunovMeter implements Observer {
  dueAt: Instant = NEVER;
  private readonly mechanisms: Neighbours[];
  private readonly rates = new GrowthRates();
  private readonly mostTicks: number;
  private ticks = 1;
  private seenAt: Instant;
  private seenEventCount: number;

  constructor(
    private readonly simulation: Simulation,
    private readonly wanted: Wanted,
  ) {
    const { world, scenario, control } = simulation;
    this.mechanisms = this.leads().map((lead) => new Neighbours(world.bodies, lead, wanted));
    if (this.logarithms().length === 0) throw cannotFollow('nothing in the scene moves freely');
    this.mostTicks = Math.max(
      1,
      Math.min(MOST_TICKS_BETWEEN_LOOKS, Math.floor((scenario.maxTime * TICKS_PER_SECOND) / LEAST_LOOKS)),
    );
    this.seenAt = world.now;
    this.seenEventCount = control.eventsExecuted;
    this.beginStretch();
  }

  look(): void {
    const { seenAt, mechanisms } = this;
    const { world, control } = this.simulation;
    const { now, atSeconds, bodies } = world;
    const span = `between ${secondsOf(seenAt)} and ${secondsOf(now)} s`;
    if (control.collisionCount > 0)
      throw cannotFollow(
        `there is a collision ${span}, and they are not followed through impacts; move the bodies apart, widen any limits and end stops, or set onCollision to "pass-through"`,
      );
    const before = this.logarithms();
    const toSeconds = (now.tick - seenAt.tick) / TICKS_PER_SECOND + atSeconds;
    const ends = mechanisms.map((each) => each.fly(seenAt.tick, secondsOfThirds(seenAt.thirds), toSeconds));
    const kinds = control.eventsExecuted === this.seenEventCount ? [] : this.takeUpEvents();
    const strayed = mechanisms.find((each, at) => !isSameState(ends[at], each.stateAt(atSeconds)));
    // A push adds the same to every neighbour.
    if (strayed && !kinds.includes('push')) {
      const cause =
        kinds.length > 0
          ? `a ${kinds.join(' or ')} event sets its state or jolts it`
          : `it meets ${bodies.pegs.length > 0 ? 'a peg, or rests' : 'and rests'} on a body, a limit or an end stop`;
      throw cannotFollow(`the mechanism of ${nameOf(bodies, strayed.lead)} does not fly freely ${span}: ${cause}`);
    }
    const growth = this.logarithms().reduce((most, logarithm, at) => Math.max(most, logarithm - before[at]), 0);
    this.ticks =
      growth > GROWTH_BETWEEN_LOOKS
        ? Math.ceil(this.ticks / 2)
        : Math.min(this.mostTicks, growth < GROWTH_BETWEEN_LOOKS / 2 ? 2 * this.ticks : this.ticks);
    this.seenAt = now;
    this.seenEventCount = control.eventsExecuted;
    this.beginStretch();
  }

  /** The largest first. */
  exponents(): Exponent[] {
    const exponents = this.rates.exponents({ seconds: secondsOf(this.seenAt), logarithms: this.canonicalLogarithms() });
    if (!exponents) throw cannotFollow(`the run lasts only ${secondsOf(this.seenAt)} s; they take many swings`);
    return exponents.sort((p, q) => q.value - p.value).slice(0, this.wanted === 'all' ? undefined : 1);
  }

  private beginStretch(): void {
    const { world, events, scenario, control } = this.simulation;
    for (const each of this.mechanisms) each.state = each.stateAt(world.atSeconds);
    this.rates.note(secondsOf(world.now), () => this.canonicalLogarithms());
    const { tick, thirds } = earlierOf(events.next()?.at ?? NEVER, instantOf(scenario.maxTime));
    const nextLook = earlierOf({ tick, thirds }, { tick: world.now.tick + this.ticks, thirds: 0 });
    this.dueAt = control.isFinished ? NEVER : nextLook;
  }

  /** Returns the kinds of those at the present instant that can change the state. */
  private takeUpEvents(): string[] {
    const { world, events } = this.simulation;
    const leads = this.leads();
    const isAlike =
      leads.length === this.mechanisms.length &&
      this.mechanisms.every((each, at) => each.lead === leads[at] && each.takeUpChanges());
    if (!isAlike) throw cannotFollow(`an event at ${secondsOf(world.now)} s adds, removes or joins states`);
    const kinds = new Set<string>();
    for (const { at, record } of events.listFrom((event) => compareInstants(event.at, world.now) >= 0)) {
      if (compareInstants(at, world.now) > 0) break;
      kinds.add(kindOf(record.event));
      const { set, setCart } = record.event;
      const body = set?.pendulum ?? setCart?.cart;
      const fields = Object.keys(present(set ?? setCart ?? {}));
      if (body !== undefined && this.mechanisms.some((each) => each.hasFreeState(body, fields)))
        throw cannotFollow(
          `a ${kindOf(record.event)} event at ${secondsOf(at)} s sets a state, which brings neighbouring motions together at once`,
        );
    }
    const setting = [...kinds].filter((kind) => kind === 'set' || kind === 'setCart');
    return setting.length > 0 ? setting : [...kinds];
  }

  private leads(): number[] {
    const { loneSlots, assemblyLeads, rank } = this.simulation.world.bodies;
    return [...loneSlots, ...assemblyLeads].sort((p, q) => rank[p] - rank[q]);
  }

  private canonicalLogarithms(): number[] {
    const { tick, thirds } = this.seenAt;
    return this.mechanisms.flatMap((each) => each.canonicalLogarithms(tick, secondsOfThirds(thirds)));
  }

  private logarithms(): number[] {
    return this.mechanisms.flatMap(({ logarithms }) => logarithms);
  }
}

const isSameState = (flown: readonly number[], run: readonly number[]): boolean =>
  flown.every((value, at) => Math.abs(value - run[at]) <= SAME_STATE_SHARE * (1 + Math.abs(value)));
