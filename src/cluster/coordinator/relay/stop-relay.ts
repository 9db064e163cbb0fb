// Between the broker and the simulations. It hands each emergency stop, release and restart to the holds, and each ack to
// its worker, and answers whatever can have no effect.
//
// A broker that kept messages while the master was away hands them over on connecting, some perhaps for the second time.
// A stop among them acts, and so does a release, since it names its stop. A restart does not: nobody is waiting for it.
import {
  compareStopIds,
  readMessage,
  topicFilters,
  topicOf,
  type Heard,
  type Quotation,
} from '../../interlock/messages.js';
import type { NoteTable } from '../../interlock/stop-note-table.js';
import { excerptOf } from '../../interlock/refused-acks.js';
import { LineAllowance } from '../logging/line-rate-limit.js';
import type { Bus, BusMessage, Cancel, Clock, Logger } from '../io-interfaces.js';
import type { SharedCounters } from '../shared-counters.js';
import { Announcer, type StopNote } from './device-publisher.js';
import { Holds, type Addressee } from './emergency-holds.js';

/** A new master moves no time until it has heard what the broker kept. A broker that was killed too is back by then. */
const MOST_BACKLOG_WAIT_MS = 5_000;
const LOG_LIMIT = { burstLines: 100, linesPerSecond: 1 };

export interface RelayOptions {
  cluster: string;
  bus: Bus;
  clock: Clock;
  logger: Logger;
  stopNotes: NoteTable<StopNote>;
  counters: SharedCounters;
  epoch: () => number;
  find: (simulation: string) => Addressee | undefined;
  onBrokerChange: () => void;
  onRefusal: (simulation: string, topic: string, reason: string) => void;
}

export class StopRelay {
  readonly holds: Holds;
  isAwaitingBacklog = true;
  private readonly announcer: Announcer;
  private readonly refusalLines: LineAllowance;
  private readonly holdLines: LineAllowance;
  private cancelBacklogWait: Cancel | undefined;

  constructor(private readonly options: RelayOptions) {
    const { cluster, bus, clock, logger, stopNotes, counters, epoch, find } = options;
    this.announcer = new Announcer(cluster, bus, clock, stopNotes);
    const allowanceFor = (what: string) =>
      new LineAllowance(clock, LOG_LIMIT, (lineCount) => logger.warn(`${lineCount} more ${what}`));
    this.refusalLines = allowanceFor('MQTT messages did not count');
    this.holdLines = allowanceFor('emergency stops, releases and restarts');
    this.holds = new Holds({
      announcer: this.announcer,
      clock,
      find,
      nextStopId: () => counters.nextStopId(epoch()),
      log: (level, message, simulation) => {
        if (this.holdLines.take()) logger[level](message, { simulation });
      },
    });
  }

  get isBrokerUp(): boolean {
    return this.announcer.isBrokerUp;
  }

  /** Call once the stored simulations can be found. */
  open(): void {
    const { cluster, bus, clock, logger, onBrokerChange } = this.options;
    this.holds.open();
    this.cancelBacklogWait = clock.after(MOST_BACKLOG_WAIT_MS, () => {
      logger.warn('time goes on without the MQTT broker; an emergency stop that it holds will act once it is back');
      this.isAwaitingBacklog = false;
      onBrokerChange();
    });
    const filters = (['ack/+', 'collision/+', 'emergency/release'] as const).flatMap((channels) =>
      topicFilters(cluster, channels),
    );
    bus.open(filters, {
      onUp: () => {
        this.cancelBacklogWait?.();
        this.isAwaitingBacklog = false;
        this.announcer.setBrokerUp(true);
        onBrokerChange();
        this.holds.republish();
      },
      onDown: () => {
        this.announcer.setBrokerUp(false);
        onBrokerChange();
      },
      onMessage: (message) => this.hear(message),
    });
  }

  logRefusal(simulation: string, { topic, payload }: Quotation, reason: string): void {
    const { cluster, bus, logger, onRefusal } = this.options;
    // The connection that carries errors may not be there yet, while the backlog is heard.
    if (!this.isBrokerUp && this.holds.knows(simulation)) {
      const answer = JSON.stringify({ topic, reason });
      bus.publish({ topic: topicOf(cluster, simulation, 'errors'), payload: answer, qos: 0, retain: false });
    } else onRefusal(simulation, topic, reason);
    if (!this.refusalLines.take()) return;
    const message = `${excerptOf(topic)} had ${JSON.stringify(payload)}, which did not count: ${reason}`;
    logger.warn(message, { simulation: excerptOf(simulation) });
  }

  beat(): void {
    this.refusalLines.renew();
    this.holdLines.renew();
  }

  close(): void {
    this.cancelBacklogWait?.();
    this.announcer.close();
    this.holds.close();
  }

  private hear(message: BusMessage): void {
    const heard = readMessage(this.options.cluster, message);
    if (!heard) return;
    const quotation = { topic: message.topic, payload: excerptOf(message.payload) };
    const refusal = this.actOn(heard.simulation, heard, quotation, message.retain);
    if (refusal !== undefined) this.logRefusal(heard.simulation, quotation, refusal);
  }

  /** Returns why it does not count, if that is worth saying. */
  private actOn(simulation: string, heard: Heard, quotation: Quotation, isRetained: boolean): string | undefined {
    const { holds, options } = this;
    if (heard.kind === 'command' && !heard.isStop) return this.hearNumberedRestart(simulation, heard.stopId);
    if (heard.kind === 'command' && this.isIssued(heard.stopId)) return undefined;
    const isKnown = holds.knows(simulation);
    // The answers to a deleted simulation's last restart are no news.
    if (!isKnown) return heard.kind === 'ack' && !heard.isStop ? undefined : 'there is no such simulation';
    if (heard.kind === 'release') return holds.release(simulation, heard.stopId);
    if (heard.kind === 'restart') return this.restart(simulation, heard.timestamp);
    if (heard.kind === 'flaw' && (!heard.isAck || isRetained)) return heard.reason;
    if (heard.kind === 'ack' || heard.kind === 'flaw')
      options.find(simulation)?.commands?.hearAck(simulation, heard, quotation, options.clock.monotonicMs());
    else holds.stop(simulation, heard.kind === 'emergency' ? heard.source : undefined);
    return undefined;
  }

  private restart(simulation: string, timestamp?: number): string | undefined {
    if (this.isBrokerUp) return this.holds.restart(simulation, timestamp);
    return 'it was sent while the master was away, and a restart is never kept for later';
  }

  /** Devices obey one whoever sent it. No master sends one for a stop that holds, so they are then stopped anew. */
  private hearNumberedRestart(simulation: string, stopId: string): string | undefined {
    const hold = this.holds.holdOf(simulation);
    const reason = 'only a master may send a restart with a stopId';
    if (!hold || compareStopIds(stopId, hold.stopId) < 0) return this.isIssued(stopId) ? undefined : reason;
    if (stopId === hold.stopId && this.restart(simulation) === undefined) return undefined;
    return `${reason}; the devices are stopped again, by ${this.holds.stop(simulation, hold.source).stopId}`;
  }

  /** Whether this master, or an earlier one, can have given it. An epoch is at least its master's time since 1970. */
  private isIssued(stopId: string): boolean {
    const { epoch, counters } = this.options;
    if (compareStopIds(stopId, `${epoch()}-0`) < 0) return compareStopIds(stopId, '1000000000000-0') > 0;
    return compareStopIds(stopId, `${epoch()}-${counters.stopCount}`) <= 0;
  }
}
