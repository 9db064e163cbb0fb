import { routeNamed } from './network.js';

const RECONNECT_MS = 250;

/** An MQTT broker that can go away, on a faulty network. */
export class FaultyBroker {
  isUp = true;
  /** What its clients have sent, whether or not it arrived. */
  readonly published = [];
  private readonly sessions = new Set();

  constructor(private readonly network) {}

  busFor(process) {
    const session = { process, route: routeNamed(`mqtt to ${process.name}`), isConnected: false };
    return {
      open: (filters, listener) => {
        const pattern = new RegExp(`^(${filters.join('|').replaceAll('+', '[^/]+')})$`);
        this.sessions.add(Object.assign(session, { pattern, listener }));
        process.onExit(() => this.sessions.delete(session));
        this.connect(session, this.network.delayMs());
      },
      publish: (message) => {
        if (!process.isAlive || !session.isConnected) return;
        this.published.push({ ...message });
        this.deliver({ ...message });
      },
    };
  }

  deliver(message) {
    for (const session of this.sessions) {
      if (!session.isConnected || !session.pattern.test(message.topic)) continue;
      this.network.carry(session.route, () =>
        session.process.run(() => session.isConnected && session.listener.onMessage({ ...message, retain: false })),
      );
    }
  }

  stop() {
    this.isUp = false;
    for (const session of this.sessions) {
      if (!session.isConnected) continue;
      session.isConnected = false;
      session.process.after(this.network.delayMs(), () => {
        session.listener.onDown();
        this.connect(session, RECONNECT_MS);
      });
    }
  }

  start() {
    this.isUp = true;
  }

  private connect(session, delayMs) {
    session.process.after(delayMs + this.network.delayMs(), () => {
      session.isConnected = this.isUp;
      if (this.isUp) session.listener.onUp();
      else this.connect(session, RECONNECT_MS);
    });
  }
}
