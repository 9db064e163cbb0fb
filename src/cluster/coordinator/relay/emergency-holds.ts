// Emergency stops, by the simulation's name. Each stop, release and restart message is judged and noted here first, on the
// thread that is always free, so a hold needs no worker, no store and no simulation: it outlasts all three.
//
// A stop is published from here unless its worker answers at once. Until the worker has heard of it, nothing that the
// worker says may let a device move; the count of emergencies tells. A start by call is the worker's, and is announced.
import { emergencyOf, latchOf } from '../../interlock/emergency-latch.js';
import { REPEAT_MS } from '../../interlock/master-interlock.js';
import { statusReport, stopCommand } from '../../interlock/messages.js';
import { describeHold, type Emergency, type Hold } from '../../../core/model/state-types.js';
import type { Cancel, Clock } from '../io-interfaces.js';
import type { Announcement, Briefing, WorkerCommands } from '../worker-messages.js';
import type { Announcer } from './device-publisher.js';

/** A worker that is free answers by then, and gives the stop its exact time. */
const MOST_WORKER_WAIT_MS = 10;
/** For a sender whose clock is slow, or who sends a restart on the heels of the release. */
const CLOCK_SLACK_MS = 2_000;
/** A timestamp from longer before the stop tells nothing: it is a constant, an uptime, or of a clock that was never set. */
const MOST_CREDIBLE_AGE_MS = 24 * 3_600_000;

export interface Addressee {
  /** Absent while no worker has it. */
  commands: Pick<WorkerCommands, 'hearEmergency' | 'hearAck'> | undefined;
  /** As last reported. */
  time: number;
  /** No worker will take it up. */
  isUnusable: boolean;
}

export interface HoldsOptions {
  announcer: Announcer;
  clock: Clock;
  nextStopId(): string;
  find(simulation: string): Addressee | undefined;
  log(level: 'info' | 'warn', message: string, simulation: string): void;
}

/** What this master has been asked for one name. */
interface Tally extends Omit<Briefing, 'standing'> {
  /** Present while the hold is published from here. */
  speech?: { dueAtMs: number; cancel: Cancel };
}

export class Holds {
  private readonly tallies = new Map<string, Tally>();
  private readonly startedAtMs: number;

  constructor(private readonly options: HoldsOptions) {
    this.startedAtMs = options.clock.monotonicMs();
  }

  /** Call once the stored simulations can be found. */
  open(): void {
    for (const simulation of this.options.announcer.notedSimulations()) {
      if (!this.options.find(simulation)) this.withdraw(simulation);
      else if (this.holdOf(simulation)) this.speakFor(simulation, REPEAT_MS);
    }
  }

  all(): Hold[] {
    const simulations = this.options.announcer.notedSimulations().sort();
    return simulations.flatMap((simulation) => this.holdOf(simulation) ?? []);
  }

  holdOf(simulation: string): Hold | undefined {
    const standing = this.options.announcer.standingOf(simulation);
    const emergency = emergencyOf(standing);
    if (!emergency || !standing?.stop) return undefined;
    const { stopId, source, timestamp } = standing.stop;
    return { simulation, emergency, stopId, source, timestamp, isGone: !this.options.find(simulation) };
  }

  /** Whether there is such a simulation, or one that is gone and whose devices are still spoken to. */
  knows(simulation: string): boolean {
    return (this.options.find(simulation) ?? this.options.announcer.standingOf(simulation)) !== undefined;
  }

  /** Each has an id of its own, so that no release from before it counts. */
  stop(simulation: string, source: string | undefined): Hold {
    const { announcer, clock } = this.options;
    const addressee = this.options.find(simulation);
    const [stopId, timestamp] = [this.options.nextStopId(), clock.wallMs()];
    const stop = { stopId, reason: 'emergency', time: addressee?.time ?? 0, timestamp, source } as const;
    const tally = this.tallyOf(simulation);
    tally.countAtStop = ++tally.emergencyCount;
    announcer.note(simulation, { stop, phase: addressee ? 'stopping' : 'stopped', isHeld: true });
    this.speakFor(simulation, MOST_WORKER_WAIT_MS);
    addressee?.commands?.hearEmergency(simulation, this.briefingOf(simulation));
    const hold: Hold = { simulation, emergency: 'held', stopId, source, timestamp, isGone: !addressee };
    this.options.log('warn', describeHold(hold), simulation);
    return hold;
  }

  /** Returns why it does not count, if it does not. A repeat is harmless. */
  release(simulation: string, stopId: string): string | undefined {
    const hold = this.holdOf(simulation);
    if (!hold) return 'no emergency stop is in force';
    if (hold.stopId !== stopId) return `it names stop ${stopId}, but ${describeHold(hold)}`;
    if (hold.emergency === 'released') return undefined;
    this.tallyOf(simulation).releasedAtMs = this.options.clock.monotonicMs();
    this.moveOn(simulation, 'released');
    if (hold.isGone) this.speakFor(simulation, 0);
    this.options.log('info', describeHold({ ...hold, emergency: 'released' }), simulation);
    return undefined;
  }

  /** Returns why it does not count, if it does not. `timestamp` is its sender's. */
  restart(simulation: string, timestamp?: number): string | undefined {
    const hold = this.holdOf(simulation);
    if (!hold) return 'no emergency stop is in force';
    if (hold.emergency === 'held') return describeHold(hold);
    if (timestamp !== undefined && this.isFromBeforeRelease(hold, timestamp))
      return "its timestamp is from before the release; send a new one, and see that the sender's clock is right";
    if (this.options.find(simulation)?.isUnusable) return 'the simulation is unusable';
    this.moveOn(simulation, undefined);
    if (hold.isGone) this.withdraw(simulation);
    this.options.log('info', `restarted after emergency stop ${hold.stopId}`, simulation);
    return undefined;
  }

  briefingOf(simulation: string): Briefing {
    const { emergencyCount = 0, countAtStop = 0, releasedAtMs } = this.tallies.get(simulation) ?? {};
    return { standing: this.options.announcer.standingOf(simulation), emergencyCount, countAtStop, releasedAtMs };
  }

  announce(simulation: string, { standing, emergencyCount, closedStopId, publications }: Announcement): void {
    const { announcer } = this.options;
    const tally = this.tallyOf(simulation);
    // It will say all of this again, in a new round.
    if (emergencyCount < tally.countAtStop) return;
    this.stopSpeaking(tally);
    const latch = emergencyCount === tally.emergencyCount ? standing : announcer.standingOf(simulation);
    if (closedStopId) announcer.cutShort(simulation, closedStopId);
    announcer.note(simulation, { ...standing, ...latchOf(emergencyOf(latch)) });
    for (const publication of publications) announcer.publish(simulation, publication);
  }

  /** For a simulation that is gone. A hold stays with its name; any other stop ends, and leaves no status behind. */
  withdraw(simulation: string): void {
    const { announcer } = this.options;
    const standing = announcer.standingOf(simulation);
    if (standing && emergencyOf(standing)) {
      announcer.note(simulation, { ...standing, phase: 'stopped' });
      this.speakFor(simulation, 0);
      return;
    }
    this.stopSpeaking(this.tallyOf(simulation));
    this.tallies.delete(simulation);
    if (standing) announcer.withdraw(simulation);
  }

  /** Whatever was published from here may have been missed. */
  republish(): void {
    for (const [simulation, { speech }] of this.tallies)
      if (speech ?? this.holdOf(simulation)?.isGone) this.speakFor(simulation, MOST_WORKER_WAIT_MS);
  }

  close(): void {
    for (const tally of this.tallies.values()) this.stopSpeaking(tally);
  }

  /** Many clients queue a message while they are offline. An earlier master's release is as of this one's start. */
  private isFromBeforeRelease(hold: Hold, timestamp: number): boolean {
    const { clock } = this.options;
    const { releasedAtMs = this.startedAtMs } = this.tallyOf(hold.simulation);
    const releasedAtWallMs = clock.wallMs() - (clock.monotonicMs() - releasedAtMs);
    return timestamp > hold.timestamp - MOST_CREDIBLE_AGE_MS && timestamp < releasedAtWallMs - CLOCK_SLACK_MS;
  }

  private moveOn(simulation: string, emergency: Emergency | undefined): void {
    const { announcer } = this.options;
    const standing = announcer.standingOf(simulation);
    if (standing) announcer.note(simulation, { ...standing, ...latchOf(emergency) });
    this.tallyOf(simulation).emergencyCount++;
    this.options.find(simulation)?.commands?.hearEmergency(simulation, this.briefingOf(simulation));
  }

  /** Publishes the noted stop within `delayMs`, and again and again while a worker has yet to take that over. */
  private speakFor(simulation: string, delayMs: number): void {
    const { announcer, clock } = this.options;
    const tally = this.tallyOf(simulation);
    const dueAtMs = clock.monotonicMs() + delayMs;
    // Or else a button that chatters would put its own stop off.
    if (tally.speech && tally.speech.dueAtMs <= dueAtMs) return;
    this.stopSpeaking(tally);
    const cancel = clock.after(delayMs, () => {
      tally.speech = undefined;
      const standing = announcer.standingOf(simulation);
      if (standing?.stop && announcer.isBrokerUp) {
        announcer.publish(simulation, stopCommand(standing.stop));
        announcer.publish(simulation, statusReport(standing, standing.stop.stopId, clock.wallMs()));
      }
      if (this.options.find(simulation)) this.speakFor(simulation, REPEAT_MS);
    });
    tally.speech = { dueAtMs, cancel };
  }

  private stopSpeaking(tally: Tally): void {
    tally.speech?.cancel();
    tally.speech = undefined;
  }

  private tallyOf(simulation: string): Tally {
    const tally = this.tallies.get(simulation) ?? { emergencyCount: 0, countAtStop: 0 };
    this.tallies.set(simulation, tally);
    return tally;
  }
}
