// Between the broker and the workers, on the thread that is always free. It hands each emergency stop, release and ack to
// the simulation that it is for, publishes what the simulations announce, and logs whatever can have no effect.
//
// An emergency stop is noted here first, and is published from here unless its worker answers at once. Until the worker
// has heard of it, nothing that the worker says may let a device move; the count of emergencies tells.
//
// A broker that kept messages while the master was away hands them over on connecting, some perhaps for the second
// time. So a stop among them acts at once, but a release only when all have been heard, and no stop has followed it.
// An outside broker that crashed may even go back to an old copy of its queue, so after losing one, a master lets no
// release from the backlog end a stop that it had heard before.
import { REPEAT_MS } from '../../interlock/master-interlock.js';
import {
  compareStopIds,
  readMessage,
  statusReport,
  stopCommand,
  topicFilters,
  type Quotation,
} from '../../interlock/messages.js';
import type { NoteTable } from '../../interlock/note-table.js';
import { excerptOf } from '../../interlock/refused-acks.js';
import { LineAllowance } from '../line-allowance.js';
import type { Bus, BusMessage, Cancel, Clock, Logger } from '../ports.js';
import type { SharedCounters } from '../shared-counters.js';
import type { Announcement, Briefing, WorkerCommands } from '../worker-port.js';
import { Announcer, type StopNote } from './announcer.js';

/** A new master moves no time until it has heard what the broker kept. A broker that was killed too is back by then. */
const MOST_BACKLOG_WAIT_MS = 5_000;
/** A worker that is free answers by then, and gives the stop its exact time. */
const MOST_WORKER_WAIT_MS = 10;

export interface Addressee {
  /** Absent while no worker has it. */
  commands: Pick<WorkerCommands, 'hearEmergency' | 'hearAck'> | undefined;
  /** As last reported. */
  time: number;
  /** No worker will take it up. */
  isUnusable: boolean;
}

export interface Directory {
  find(simulation: string): Addressee | undefined;
  onBrokerChange(): void;
}

export interface RelayOptions {
  cluster: string;
  bus: Bus;
  clock: Clock;
  logger: Logger;
  stopNotes: NoteTable<StopNote>;
  counters: SharedCounters;
  epoch: () => number;
  onRefusal: (simulation: string, topic: string, reason: string) => void;
}

/** One simulation's emergency stops and releases under this master. */
interface Emergencies {
  count: number;
  /** The count at the latest stop. */
  stopCount: number;
  /** Present while the relay speaks for the simulation. */
  cancelRepeat?: Cancel;
}

export class StopRelay {
  isAwaitingBacklog = true;
  private readonly announcer: Announcer;
  private readonly emergencies = new Map<string, Emergencies>();
  private readonly backloggedReleases = new Set<string>();
  /** The simulations that were held when the broker was lost. */
  private heldAtOutage = new Set<string>();
  private readonly allowance: LineAllowance;
  private cancelBacklogWait: Cancel | undefined;

  constructor(private readonly options: RelayOptions) {
    const { cluster, bus, clock, logger, stopNotes } = options;
    this.announcer = new Announcer(cluster, bus, clock, stopNotes);
    this.allowance = new LineAllowance(clock, { burstLines: 100, linesPerSecond: 1 }, (lineCount) =>
      logger.warn(`${lineCount} more MQTT messages did not count`),
    );
  }

  get isBrokerUp(): boolean {
    return this.announcer.isBrokerUp;
  }

  /** Call once the stored simulations are in the directory. */
  open(directory: Directory): void {
    const { cluster, bus, clock, logger } = this.options;
    const { announcer } = this;
    for (const simulation of announcer.notedSimulations()) if (!directory.find(simulation)) this.withdraw(simulation);
    for (const simulation of announcer.heldSimulations()) this.speakFor(simulation, REPEAT_MS);
    this.cancelBacklogWait = clock.after(MOST_BACKLOG_WAIT_MS, () => {
      logger.warn('time goes on without the MQTT broker; an emergency stop that it holds will act once it is back');
      this.isAwaitingBacklog = false;
      directory.onBrokerChange();
    });
    bus.open([...topicFilters(cluster, 'ack/+'), ...topicFilters(cluster, 'collision/+')], {
      onUp: (session) => this.onUp(directory, session?.isKept === true),
      onDown: () => {
        announcer.setBrokerUp(false);
        this.heldAtOutage = new Set(announcer.heldSimulations());
        directory.onBrokerChange();
      },
      onMessage: (message) => this.hear(message, directory),
    });
  }

  /** For a worker that is taking the simulation up. */
  briefingOf(simulation: string): Briefing {
    return {
      standing: this.announcer.standingOf(simulation),
      emergencyCount: this.emergencies.get(simulation)?.count ?? 0,
    };
  }

  /** For a simulation that has just been made, which could not hear what came since its briefing. */
  remind(simulation: string, commands: NonNullable<Addressee['commands']>): void {
    const { count, stopCount } = this.emergenciesOf(simulation);
    commands.hearEmergency(simulation, stopCount, this.announcer.standingOf(simulation)?.stop);
    commands.hearEmergency(simulation, count);
  }

  announce(simulation: string, { standing, emergencyCount, closedStopId, publications }: Announcement): void {
    const { announcer } = this;
    const emergencies = this.emergenciesOf(simulation);
    const noted = announcer.standingOf(simulation);
    if (emergencyCount < emergencies.stopCount) {
      // It will say all of this again, in a new round, unless it is in the very round that is noted.
      if (!standing.isHeld || standing.stop?.stopId !== noted?.stop?.stopId) return;
    } else this.stopSpeakingFor(emergencies);
    if (closedStopId) announcer.cutShort(simulation, closedStopId);
    const hasHeardAll = emergencyCount === emergencies.count;
    announcer.note(simulation, { ...standing, isHeld: hasHeardAll ? standing.isHeld : (noted?.isHeld ?? false) });
    for (const publication of publications) announcer.publish(simulation, publication);
  }

  /** For a simulation that is gone: ends any stop, and leaves no retained status behind. */
  withdraw(simulation: string): void {
    this.stopSpeakingFor(this.emergenciesOf(simulation));
    this.emergencies.delete(simulation);
    if (this.announcer.standingOf(simulation)) this.announcer.withdraw(simulation);
  }

  logRefusal(simulation: string, { topic, payload }: Quotation, reason: string): void {
    this.options.onRefusal(simulation, topic, reason);
    if (!this.allowance.take()) return;
    const message = `${excerptOf(topic)} had ${JSON.stringify(payload)}, which did not count: ${reason}`;
    this.options.logger.warn(message, { simulation: excerptOf(simulation) });
  }

  beat(): void {
    this.allowance.renew();
  }

  close(): void {
    this.cancelBacklogWait?.();
    this.announcer.close();
    for (const emergencies of this.emergencies.values()) this.stopSpeakingFor(emergencies);
  }

  private onUp(directory: Directory, isSessionKept: boolean): void {
    this.cancelBacklogWait?.();
    this.isAwaitingBacklog = false;
    this.announcer.setBrokerUp(true);
    directory.onBrokerChange();
    for (const [simulation, { cancelRepeat }] of this.emergencies)
      if (cancelRepeat) this.speakFor(simulation, MOST_WORKER_WAIT_MS);
    for (const simulation of this.backloggedReleases) {
      const addressee = directory.find(simulation);
      if (isSessionKept && this.heldAtOutage.has(simulation))
        this.options.logger.warn('a release that the broker kept may be older than the stop; send it again', {
          simulation,
        });
      else if (addressee) this.release(simulation, addressee);
    }
    this.backloggedReleases.clear();
  }

  private hear(message: BusMessage, directory: Directory): void {
    const heard = readMessage(this.options.cluster, message);
    if (!heard || (heard.kind === 'command' && this.isIssued(heard.stopId))) return;
    const { simulation } = heard;
    const addressee = directory.find(simulation);
    const quotation = { topic: message.topic, payload: excerptOf(message.payload) };
    const refuse = (reason: string): void => this.logRefusal(simulation, quotation, reason);
    if (heard.kind === 'command' && !heard.isStop) refuse('a release has no stopId, and no master gave this one');
    else if (!addressee) {
      // The answers to a deleted simulation's last restart are no news.
      if (heard.kind !== 'ack' || heard.isStop) refuse('there is no such simulation');
    } else if (heard.kind === 'emergency' || heard.kind === 'command') {
      if (heard.isStop) this.stop(simulation, addressee, quotation);
      else if (this.isBrokerUp) this.release(simulation, addressee);
      else this.backloggedReleases.add(simulation);
    } else if (heard.kind === 'flaw' && (!heard.isAck || message.retain)) refuse(heard.reason);
    else addressee.commands?.hearAck(simulation, heard, quotation, this.options.clock.monotonicMs());
  }

  /** Whether this master, or an earlier one, can have given it. An epoch is at least its master's time since 1970. */
  private isIssued(stopId: string): boolean {
    const { epoch, counters } = this.options;
    if (compareStopIds(stopId, `${epoch()}-0`) < 0) return compareStopIds(stopId, '1000000000000-0') > 0;
    return compareStopIds(stopId, `${epoch()}-${counters.stopCount}`) <= 0;
  }

  private stop(simulation: string, { commands, time }: Addressee, { payload }: Quotation): void {
    const { announcer, options } = this;
    const emergencies = this.emergenciesOf(simulation);
    const noted = announcer.standingOf(simulation);
    let stop = noted?.isHeld ? noted.stop : undefined;
    this.backloggedReleases.delete(simulation);
    emergencies.stopCount = ++emergencies.count;
    if (!stop) {
      const stopId = options.counters.nextStopId(options.epoch());
      stop = { stopId, reason: 'emergency', time, timestamp: options.clock.wallMs() };
      announcer.note(simulation, { stop, phase: 'stopping', isHeld: true });
      this.speakFor(simulation, MOST_WORKER_WAIT_MS);
      options.logger.warn('emergency stop', { simulation, payload });
    }
    commands?.hearEmergency(simulation, emergencies.count, stop);
  }

  private release(simulation: string, { commands, isUnusable }: Addressee): void {
    const { announcer, options } = this;
    if (isUnusable) {
      options.logger.warn('a release did not count, since the simulation is unusable', { simulation });
      return;
    }
    const noted = announcer.standingOf(simulation);
    if (noted?.isHeld) {
      options.logger.info('emergency stop released', { simulation });
      announcer.note(simulation, { ...noted, isHeld: false });
    }
    commands?.hearEmergency(simulation, ++this.emergenciesOf(simulation).count);
  }

  /** Publishes the noted stop, after `delayMs` and then again and again, until a worker takes that over. */
  private speakFor(simulation: string, delayMs: number): void {
    const { announcer, options } = this;
    const emergencies = this.emergenciesOf(simulation);
    emergencies.cancelRepeat?.();
    emergencies.cancelRepeat = options.clock.after(delayMs, () => {
      const { stop } = announcer.standingOf(simulation) ?? {};
      if (stop && this.isBrokerUp) {
        announcer.publish(simulation, stopCommand(stop));
        announcer.publish(simulation, statusReport('stopping', stop.stopId, options.clock.wallMs()));
      }
      this.speakFor(simulation, REPEAT_MS);
    });
  }

  private stopSpeakingFor(emergencies: Emergencies): void {
    emergencies.cancelRepeat?.();
    emergencies.cancelRepeat = undefined;
  }

  private emergenciesOf(simulation: string): Emergencies {
    const emergencies = this.emergencies.get(simulation) ?? { count: 0, stopCount: 0 };
    this.emergencies.set(simulation, emergencies);
    return emergencies;
  }
}
