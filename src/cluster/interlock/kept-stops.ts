// A broker's side of the promise that an emergency stop is never lost: what a master has yet to be told.
//
// A stop makes all that came before it for that simulation moot, so at most a stop, a release and a restart are kept.
// The master judges them: a release must name its stop, and a restart that has waited is only refused.
import { topicOf, type Channel, type HeardCommand, type HeardRequest } from './messages.js';
import type { NoteTable } from './stop-note-table.js';

export interface KeptStop {
  hasStop: boolean;
  source?: string;
  releasedStopId?: string;
  hasRestart?: boolean;
}

/** A message for a master. */
export interface Delivery {
  /** Of its note, which is there until the master has acknowledged all that it holds. */
  key: string;
  topic: string;
  payload: string;
  /** Call once the master has acknowledged it. */
  confirm(): void;
}

export class KeptStops {
  /** By "cluster/simulation". */
  constructor(private readonly table: NoteTable<KeptStop>) {}

  /** A numbered command is kept as a stop. */
  keep(cluster: string, simulation: string, heard: HeardRequest | HeardCommand, payload: string): Delivery {
    const key = `${cluster}/${simulation}`;
    const before = this.table.get(key) ?? { hasStop: false };
    const note = (kept: KeptStop, channel: Channel): Delivery => {
      this.table.set(key, kept);
      return this.deliveryOf(key, channel, payload, kept);
    };
    if (heard.kind === 'release') return note({ ...before, releasedStopId: heard.stopId }, 'emergency/release');
    if (heard.kind === 'restart') return note({ ...before, hasRestart: true }, 'collision/restart');
    return note({ hasStop: true, source: heard.kind === 'emergency' ? heard.source : undefined }, 'collision/stop');
  }

  /** For a master that has just connected, in order. */
  backlogOf(cluster: string): Delivery[] {
    return [...this.table.keys()].flatMap((key) => {
      const kept = key.startsWith(`${cluster}/`) ? this.table.get(key) : undefined;
      const messages: [Channel, object][] = [];
      if (kept?.hasStop) messages.push(['collision/stop', { source: kept.source }]);
      if (kept?.releasedStopId) messages.push(['emergency/release', { stopId: kept.releasedStopId }]);
      if (kept?.hasRestart) messages.push(['collision/restart', {}]);
      return messages.map(([channel, fields], index) =>
        this.deliveryOf(key, channel, JSON.stringify(fields), index === messages.length - 1 ? kept : undefined),
      );
    });
  }

  /** `completed` is the note of which it is the last message. */
  private deliveryOf(key: string, channel: Channel, payload: string, completed: KeptStop | undefined): Delivery {
    const [cluster, simulation] = key.split('/');
    return {
      key,
      topic: topicOf(cluster, simulation, channel),
      payload,
      confirm: () => {
        if (completed && this.table.get(key) === completed) this.table.delete(key);
      },
    };
  }
}
