import { matchesFilter } from '../../cluster/in-memory/broker.js';
import { excerptOf } from '../../cluster/interlock/refused-acks.js';
import type { ClientEvent } from './io-interfaces.js';

/** Who is on the check's own broker. A device may use several connections, and someone else may be watching. */
export class Clients {
  /** Those that would hear a stop. */
  readonly listening = new Set<number>();
  readonly connected = new Set<number>();
  hasAnyConnected = false;
  lastRefusal: string | undefined;

  constructor(private readonly stopTopic: string) {}

  /** Returns it in words. */
  hear(event: ClientEvent): string {
    if (event.kind === 'refused') return `turned a client away: ${(this.lastRefusal = event.reason)}`;
    const { connection } = event;
    if (event.kind === 'subscribed') {
      if (event.filters.some((filter) => matchesFilter(filter, this.stopTopic))) this.listening.add(connection);
      return `client ${connection} subscribed to ${excerptOf(event.filters.join(', '))}`;
    }
    if (event.kind === 'connected') {
      this.connected.add(connection);
      this.hasAnyConnected = true;
    } else for (const set of [this.connected, this.listening]) set.delete(connection);
    return `client ${connection} ${event.kind}`;
  }
}
