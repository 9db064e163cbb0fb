// A broker's side of the promise that an emergency stop is never lost: what a master has yet to be told.
//
// A stop makes all that came before it for that simulation moot, so at most a stop and then a release are kept. An old
// release can therefore never be handed over behind a newer stop, however often the handing over is repeated.
import { topicOf } from './messages.js';
import type { NoteTable } from './note-table.js';

export interface KeptStop {
  hasStop: boolean;
  hasRelease: boolean;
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

  keep(cluster: string, simulation: string, isStop: boolean, payload: string): Delivery {
    const key = `${cluster}/${simulation}`;
    const kept = { hasStop: isStop || this.table.get(key)?.hasStop === true, hasRelease: !isStop };
    this.table.set(key, kept);
    return this.deliveryOf(key, kept, isStop, payload);
  }

  /** For a master that has just connected, in order. */
  backlogOf(cluster: string): Delivery[] {
    return [...this.table.keys()].flatMap((key) => {
      const kept = key.startsWith(`${cluster}/`) ? this.table.get(key) : undefined;
      return [
        ...(kept?.hasStop ? [this.deliveryOf(key, kept, true, '{}')] : []),
        ...(kept?.hasRelease ? [this.deliveryOf(key, kept, false, '{}')] : []),
      ];
    });
  }

  private deliveryOf(key: string, kept: KeptStop, isStop: boolean, payload: string): Delivery {
    const [cluster, simulation] = key.split('/');
    const isLast = isStop !== kept.hasRelease;
    return {
      key,
      topic: topicOf(cluster, simulation, isStop ? 'collision/stop' : 'collision/restart'),
      payload,
      confirm: () => {
        if (isLast && this.table.get(key) === kept) this.table.delete(key);
      },
    };
  }
}
