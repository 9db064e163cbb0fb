// Everything that a master tells devices goes out here, and is first put in a note that a full disk cannot refuse. So a
// stop need not wait for the store: whatever the store misses, the next master finds in the notes.
import { REPEAT_MS, type Standing } from '../../interlock/master-interlock.js';
import { prefixOf, restartCommand, statusReport, topicOf, type Publication } from '../../interlock/messages.js';
import type { NoteTable } from '../../interlock/stop-note-table.js';
import { packetOf } from '../../interlock/packet-size-limit.js';
import type { Bus, Cancel, Clock } from '../io-interfaces.js';

/**
 * Nobody's ack is awaited for a closing restart, and devices reconnect in their own time. So it is repeated for this long
 * after an outage, and whenever no retained status will be left to tell them.
 */
const REPEAT_FOR_MS = 30_000;

/** What a simulation's devices have been told. There is one for as long as the broker may hold its status. */
export interface StopNote extends Standing {
  /** Of a stop that was cut short, and whose restart they may not have had. */
  owedRestartId?: string;
}

/** The highest epoch that devices are known to have heard. */
export function notedEpochIn(notes: NoteTable<StopNote>): number {
  const epochOf = (simulation: string) => Number.parseInt(notes.get(simulation)?.stop?.stopId ?? '0');
  return [...notes.keys()].reduce((highest, simulation) => Math.max(highest, epochOf(simulation)), 0);
}

/** What is still to be said of a stop that was cut short, or of a simulation that is gone. */
interface Farewell {
  isGone: boolean;
  /** The broker has acknowledged all of it. */
  isTaken: boolean;
  repeatUntilMs: number;
}

export class Announcer {
  isBrokerUp = false;
  private readonly farewells = new Map<string, Farewell>();
  private cancelRepeat: Cancel | undefined;

  constructor(
    private readonly cluster: string,
    private readonly bus: Bus,
    private readonly clock: Clock,
    private readonly notes: NoteTable<StopNote>,
  ) {
    for (const simulation of notes.keys()) if (notes.get(simulation)?.owedRestartId) this.farewellOf(simulation);
  }

  notedSimulations(): string[] {
    return [...this.notes.keys()];
  }

  standingOf(simulation: string): Standing | undefined {
    return this.notes.get(simulation);
  }

  /** Call before publishing what follows from it. */
  note(simulation: string, standing: Standing): void {
    // A newer stop brings a restart of its own, and an older one must not be heard during it.
    if (standing.phase !== 'running') this.farewells.delete(simulation);
    const farewell = this.farewells.get(simulation);
    if (farewell) farewell.isGone = false;
    this.notes.set(simulation, { ...standing, owedRestartId: farewell && this.notes.get(simulation)?.owedRestartId });
  }

  publish(simulation: string, publication: Publication, onTaken?: () => void): void {
    const retain = publication.channel === 'status';
    this.bus.publish({ ...packetOf(prefixOf(this.cluster, simulation), publication), qos: 1, retain }, onTaken);
  }

  /** Sees that the devices get that stop's restart. */
  cutShort(simulation: string, owedRestartId: string): void {
    this.beginFarewell(simulation, owedRestartId, false);
  }

  /** The same for a stop that nothing holds, of a simulation that is gone, whose retained status is cleared too. */
  withdraw(simulation: string): void {
    this.beginFarewell(simulation, this.openStopIdOf(simulation), true);
  }

  setBrokerUp(isUp: boolean): void {
    this.isBrokerUp = isUp;
    const repeatUntilMs = this.clock.monotonicMs() + REPEAT_FOR_MS;
    for (const farewell of this.farewells.values()) Object.assign(farewell, { isTaken: false, repeatUntilMs });
    this.repeat();
  }

  close(): void {
    this.cancelRepeat?.();
  }

  private openStopIdOf(simulation: string): string | undefined {
    const note = this.notes.get(simulation);
    return note?.phase === 'running' ? note.owedRestartId : note?.stop?.stopId;
  }

  private farewellOf(simulation: string): Farewell {
    const farewell = { repeatUntilMs: 0, ...this.farewells.get(simulation), isGone: false, isTaken: false };
    this.farewells.set(simulation, farewell);
    return farewell;
  }

  private beginFarewell(simulation: string, owedRestartId: string | undefined, isGone: boolean): void {
    this.notes.set(simulation, { ...this.notes.get(simulation), phase: 'running', isHeld: false, owedRestartId });
    const farewell = this.farewellOf(simulation);
    if (isGone) Object.assign(farewell, { isGone, repeatUntilMs: this.clock.monotonicMs() + REPEAT_FOR_MS });
    this.say(simulation, farewell);
    this.cancelRepeat ??= this.clock.after(REPEAT_MS, () => this.repeat());
  }

  private repeat(): void {
    this.cancelRepeat?.();
    for (const [simulation, farewell] of this.farewells) if (!this.finish(simulation)) this.say(simulation, farewell);
    const isDue = this.isBrokerUp && this.farewells.size > 0;
    this.cancelRepeat = isDue ? this.clock.after(REPEAT_MS, () => this.repeat()) : undefined;
  }

  private say(simulation: string, farewell: Farewell): void {
    if (!this.isBrokerUp) return;
    const { bus, cluster, clock } = this;
    const stopId = this.notes.get(simulation)?.owedRestartId;
    const clearsStatus = farewell.isGone && !farewell.isTaken;
    const onTaken = (): void => {
      farewell.isTaken = true;
      this.finish(simulation);
    };
    if (stopId) this.publish(simulation, restartCommand(stopId, clock.wallMs()), clearsStatus ? undefined : onTaken);
    if (!clearsStatus) return;
    if (stopId) this.publish(simulation, statusReport({ phase: 'running', isHeld: false }, stopId, clock.wallMs()));
    bus.publish({ topic: topicOf(cluster, simulation, 'status'), payload: '', qos: 1, retain: true }, onTaken);
  }

  /** Drops the farewell if nothing of it is left to say, and returns whether it did. */
  private finish(simulation: string): boolean {
    const [farewell, note] = [this.farewells.get(simulation), this.notes.get(simulation)];
    if (!farewell || !note) return true;
    const isRepeating = note.owedRestartId !== undefined && this.clock.monotonicMs() < farewell.repeatUntilMs;
    const isOwing = !farewell.isTaken && (farewell.isGone || note.owedRestartId !== undefined);
    if (isRepeating || isOwing) return false;
    this.farewells.delete(simulation);
    if (farewell.isGone) this.notes.delete(simulation);
    else this.notes.set(simulation, { ...note, owedRestartId: undefined });
    return true;
  }
}
