// The master's ear at the broker. It hands each emergency stop, release and ack to the simulation that it is for, and
// logs whatever can have no effect.
//
// A broker that kept messages while the master was away hands them over on connecting, some perhaps for the second
// time. So a stop among them acts at once, but a release only when all have been heard, and no stop has followed it.
// An outside broker that crashed may even go back to an old copy of its queue, so after losing one, a master lets no
// release from the backlog end a stop that it had heard before.
import {
  compareStopIds,
  readMessage,
  statusReport,
  stopCommand,
  topicFilters,
  type HeardAck,
  type HeardFlaw,
} from '../../interlock/messages.js';
import type { NoteTable } from '../../interlock/note-table.js';
import { excerptOf } from '../../interlock/refused-acks.js';
import type { RefusedAck } from '../../model/reports.js';
import { LineAllowance } from '../line-allowance.js';
import type { Bus, BusMessage, Cancel, Clock, Logger } from '../ports.js';
import { Announcer, type StopNote } from './announcer.js';

/** A new master moves no time until it has heard what the broker kept. A broker that was killed too is back by then. */
const MOST_BACKLOG_WAIT_MS = 5_000;

export type Quotation = Pick<RefusedAck, 'topic' | 'payload'>;

/** A simulation, as the relay sees it. */
export interface Addressee {
  hearEmergency(isStop: boolean): void;
  /** Returns why it did not count, if that is worth saying. */
  hearAck(ack: HeardAck | HeardFlaw, quotation: Quotation): string | undefined;
}

export interface Directory {
  exists(simulation: string): boolean;
  /** Nothing for one that is damaged or has failed. */
  find(simulation: string): Addressee | undefined;
  onBrokerChange(): void;
}

export interface RelayOptions {
  cluster: string;
  bus: Bus;
  clock: Clock;
  logger: Logger;
  stopNotes: NoteTable<StopNote>;
  epoch(): number;
}

export class StopRelay {
  readonly announcer: Announcer;
  isAwaitingBacklog = true;
  /** Of all simulations, so that a name used again never repeats a stopId. */
  private stopCount = 0;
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

  /** Above every stop of earlier masters, and below this one's. */
  get floorStopId(): string {
    return `${this.options.epoch()}-0`;
  }

  nextStopId(): string {
    return `${this.options.epoch()}-${++this.stopCount}`;
  }

  /** Call once the stored simulations are in the directory. */
  open(directory: Directory): void {
    const { cluster, bus, clock, logger } = this.options;
    const { announcer } = this;
    for (const simulation of announcer.notedSimulations())
      if (!directory.exists(simulation)) announcer.withdraw(simulation);
    this.cancelBacklogWait = clock.after(MOST_BACKLOG_WAIT_MS, () => {
      logger.warn('time goes on without the MQTT broker; an emergency stop that it holds will act once it is back');
      this.isAwaitingBacklog = false;
      directory.onBrokerChange();
    });
    bus.open([...topicFilters(cluster, 'ack/+'), ...topicFilters(cluster, 'collision/+')], {
      onUp: (session) => this.onUp(directory, session?.isKept === true),
      onDown: () => {
        announcer.setBrokerUp(false);
        this.heldAtOutage = new Set(announcer.notedSimulations().filter((name) => announcer.standingOf(name)?.isHeld));
        directory.onBrokerChange();
      },
      onMessage: (message) => this.hear(message, directory),
    });
  }

  beat(): void {
    this.allowance.renew();
  }

  close(): void {
    this.cancelBacklogWait?.();
    this.announcer.close();
  }

  private onUp(directory: Directory, isSessionKept: boolean): void {
    this.cancelBacklogWait?.();
    this.isAwaitingBacklog = false;
    this.announcer.setBrokerUp(true);
    for (const simulation of this.announcer.notedSimulations())
      if (!directory.find(simulation)) this.announceHold(simulation);
    directory.onBrokerChange();
    for (const simulation of this.backloggedReleases) {
      if (!isSessionKept || !this.heldAtOutage.has(simulation)) this.release(simulation, directory);
      else
        this.options.logger.warn('a release that the broker kept may be older than the stop; send it again', {
          simulation,
        });
    }
    this.backloggedReleases.clear();
  }

  private hear(message: BusMessage, directory: Directory): void {
    const heard = readMessage(this.options.cluster, message);
    if (!heard) return;
    const { simulation } = heard;
    const quotation = { topic: message.topic, payload: excerptOf(message.payload) };
    let reason: string | undefined;
    if (heard.kind === 'command' && this.isIssued(heard.stopId)) return;
    if (heard.kind === 'command' && !heard.isStop) {
      reason = 'a release has no stopId, and no master gave this one';
    } else if (!directory.exists(simulation)) {
      // The answers to a deleted simulation's last restart are no news.
      if (heard.kind !== 'ack' || heard.isStop) reason = 'there is no such simulation';
    } else if (heard.kind === 'emergency' || heard.kind === 'command') {
      if (heard.isStop) this.stop(simulation, quotation, directory);
      else if (this.isBrokerUp) this.release(simulation, directory);
      else this.backloggedReleases.add(simulation);
    } else if (heard.kind === 'flaw' && (!heard.isAck || message.retain)) reason = heard.reason;
    else reason = directory.find(simulation)?.hearAck(heard, quotation);
    if (reason === undefined || !this.allowance.take()) return;
    const where = excerptOf(quotation.topic);
    this.options.logger.warn(`${where} had ${JSON.stringify(quotation.payload)}, which did not count: ${reason}`, {
      simulation: excerptOf(simulation),
    });
  }

  /** Whether this master, or an earlier one, can have given it. An epoch is at least its master's time since 1970. */
  private isIssued(stopId: string): boolean {
    const { floorStopId } = this;
    if (compareStopIds(stopId, floorStopId) < 0) return compareStopIds(stopId, '1000000000000-0') > 0;
    return compareStopIds(stopId, `${this.options.epoch()}-${this.stopCount}`) <= 0;
  }

  private stop(simulation: string, { payload }: Quotation, directory: Directory): void {
    const { announcer, options } = this;
    this.backloggedReleases.delete(simulation);
    const standing = announcer.standingOf(simulation);
    const addressee = directory.find(simulation);
    if (addressee) addressee.hearEmergency(true);
    else if (!standing?.isHeld) {
      // Its devices stop all the same, and the note holds it once it is mended.
      const [time, timestamp] = [standing?.stop?.time ?? 0, options.clock.wallMs()];
      const stop = { stopId: this.nextStopId(), reason: 'emergency' as const, time, timestamp };
      announcer.note(simulation, { stop, phase: 'stopping', isHeld: true });
      this.announceHold(simulation);
    }
    if (!standing?.isHeld) options.logger.warn('emergency stop', { simulation, payload });
  }

  private release(simulation: string, directory: Directory): void {
    const { announcer, options } = this;
    const standing = announcer.standingOf(simulation);
    if (standing?.isHeld) options.logger.info('emergency stop released', { simulation });
    const addressee = directory.find(simulation);
    if (addressee) addressee.hearEmergency(false);
    else if (standing?.isHeld && standing.stop) {
      announcer.cutShort(simulation);
      announcer.publish(simulation, statusReport('running', standing.stop.stopId, options.clock.wallMs()));
    }
  }

  /** For a simulation that cannot speak for itself. */
  private announceHold(simulation: string): void {
    const { announcer, options } = this;
    const standing = announcer.standingOf(simulation);
    if (!standing?.isHeld || !standing.stop || !this.isBrokerUp) return;
    announcer.publish(simulation, stopCommand(standing.stop));
    announcer.publish(simulation, statusReport('stopping', standing.stop.stopId, options.clock.wallMs()));
  }
}
