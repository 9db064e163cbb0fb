import { LOCAL_FLIGHTS, type Flights } from '../../../core/dynamics/begin-and-finish-tick.js';
import { TICKS_PER_SECOND, type Instant } from '../../../core/basics/time.js';
import type { History } from '../history/history.js';
import type { Lookahead } from '../instances/order-flights-ahead.js';
import type { Change, Mover } from './executor/call-executor.js';
import type { InterlockDriver } from './interlock-driver.js';

const LEAST_PACED_WINDOW_TICKS = 15;

/** Keeps the instances up with one simulation: when they are asked for flights, and when they are told where it stands. */
export class InstanceFeed {
  /** Something has changed that they have not been given. */
  private areBehind = true;
  /** Until they hear of the steps that have been flown here. 0 if there are none. */
  private beatsUntilTelling = 0;

  constructor(
    private readonly history: History,
    private readonly lookahead: Lookahead,
    private readonly interlock: InterlockDriver,
  ) {}

  /** A step leaves them a window behind, since the next is likely to follow at once. */
  note(change: Change): void {
    this.areBehind = change !== 'step';
  }

  /** Returns whether they are now to be told of the steps flown here. */
  beat(): boolean {
    const isTellingDue = this.beatsUntilTelling > 0 && --this.beatsUntilTelling === 0;
    this.areBehind ||= isTellingDue;
    return isTellingDue;
  }

  /** For a tick that has no flights. Returns those to use at once; or else it has asked the instances for a window. */
  provide(target: Instant, mover: Mover, isListenedTo: boolean): Flights | undefined {
    const { lookahead } = this;
    const { scenario, now, world, loop } = this.history.simulation;
    const lastTick = Math.min(
      target.tick + Math.sign(target.thirds),
      scenario.maxTime > 0 ? Math.ceil(scenario.maxTime * TICKS_PER_SECOND) : Infinity,
    );
    const isPaced = mover.kind === 'clock';
    // A controller's next command will outdate whatever is flown ahead, and its deadline leaves no time to ask.
    const isControlled = isListenedTo && (isPaced || loop.settings.lockstep);
    const hurry =
      !isPaced && mover.advance.isPacked ? 'packed' : isControlled ? 'controller' : mover.kind === 'step' && 'step';
    if (hurry && !lookahead.isWorthAsking(world, isControlled ? 1 : lastTick - now.tick, hurry)) {
      // Each packed step changes every body, so the instances hear only after a whole beat without one.
      this.beatsUntilTelling = hurry === 'packed' ? 2 : 1;
      return LOCAL_FLIGHTS;
    }
    const ticks = Math.max(lastTick - now.tick, isPaced ? LEAST_PACED_WINDOW_TICKS : 1);
    lookahead.request(world, ticks, this.interlock.machine.mark, isPaced && mover.isRealTime);
    return undefined;
  }

  /** The state at a stop follows the acks, which it would only hold up. */
  update(): void {
    if (!this.areBehind) return;
    if (this.interlock.isStoppingInstances && this.lookahead.isLoaded(this.history.simulation.world.bodies)) return;
    this.tell();
  }

  /** For those that may have lost their portions. */
  reload(instanceIds: readonly number[]): void {
    for (const instanceId of instanceIds) this.lookahead.distrust(instanceId);
    if (instanceIds.length > 0) this.tell();
  }

  private tell(): void {
    this.areBehind = false;
    this.lookahead.commit(this.history.simulation.world, this.interlock.machine.mark);
  }
}
