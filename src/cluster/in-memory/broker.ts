import type { BusListener, BusMessage, LoopBus } from '../coordinator/io-interfaces.js';

/** Hands a message on, later. */
export type Deliver = (arrive: () => void) => void;

export function matchesFilter(filter: string, topic: string): boolean {
  const [wanted, levels] = [filter.split('/'), topic.split('/')];
  if (wanted.at(-1) !== '#' && wanted.length !== levels.length) return false;
  return wanted.every((level, index) => level === '#' || level === '+' || level === levels[index]);
}

/** As much of an MQTT broker as one process needs. It retains nothing. */
export class InMemoryBroker {
  private readonly subscribers = new Map<BusListener, string[]>();

  constructor(private readonly deliver: Deliver) {}

  connect(): LoopBus {
    return {
      open: (filters, listener) => {
        this.subscribers.set(listener, filters);
        this.deliver(() => listener.onUp());
      },
      afterRoundTrip: (task) => this.deliver(task),
      publish: (message, onTaken) => {
        this.publish(message);
        if (onTaken) this.deliver(onTaken);
      },
    };
  }

  private publish(message: BusMessage): void {
    for (const [listener, filters] of this.subscribers) {
      if (filters.some((filter) => matchesFilter(filter, message.topic)))
        this.deliver(() => listener.onMessage({ ...message, retain: false }));
    }
  }
}
