import { KeptStops } from '../../src/cluster/interlock/kept-stops.js';
import { readMessage } from '../../src/cluster/interlock/messages.js';
import { routeNamed } from './network.js';

const CLUSTER = 'pendulum';
const RECONNECT_MS = 250;

/** An MQTT broker that can go away, on a faulty network. It keeps emergency stops as the embedded one does. */
export class FaultyBroker {
  isUp = true;
  /** As Mosquitto does from an old copy of its queue: a master that connects hears every release and restart again. */
  replays = false;
  /** What its clients have sent, whether or not it arrived. */
  readonly published = [];
  /** By topic. It outlasts an outage, as on a broker that has a disk. */
  readonly retained = new Map();
  /** The broker's file. */
  readonly keptNotes = new Map();
  private readonly kept = new KeptStops(this.keptNotes);
  private readonly replayable = [];
  private readonly sessions = new Set();

  constructor(private readonly network) {}

  busFor(process) {
    const session = { process, route: routeNamed(`mqtt to ${process.name}`), connection: undefined };
    return {
      open: (filters, listener) => {
        const pattern = new RegExp(`^(${filters.join('|').replaceAll('+', '[^/]+')})$`);
        this.sessions.add(Object.assign(session, { pattern, listener }));
        process.onExit(() => this.sessions.delete(session));
        this.connect(session, this.network.delayMs());
      },
      publish: (message, onTaken?) => {
        if (!process.isAlive || !session.connection) return;
        this.published.push({ ...message });
        if (message.retain && message.payload === '') this.retained.delete(message.topic);
        else if (message.retain) this.retained.set(message.topic, JSON.parse(message.payload));
        this.deliver({ ...message });
        if (onTaken) this.inOrder(session, onTaken);
      },
    };
  }

  /** An emergency stop, a release or a restart from outside. Returns whether it was acknowledged. */
  press(topic, payload = '{}') {
    if (!this.isUp) return false;
    const heard = readMessage(CLUSTER, { topic, payload, retain: false });
    const delivery = this.kept.keep(CLUSTER, heard.simulation, heard, payload);
    if (this.replays && !topic.endsWith('/stop')) this.replayable.push({ topic, payload, confirm: () => undefined });
    for (const session of this.sessions) if (session.process.name === 'master') this.handOver(session, delivery);
    return true;
  }

  deliver(message) {
    for (const session of this.sessions) {
      if (!session.connection || !session.pattern.test(message.topic)) continue;
      this.network.carry(session.route, () =>
        session.process.run(() => session.connection && session.listener.onMessage({ ...message, retain: false })),
      );
    }
  }

  stop() {
    this.isUp = false;
    for (const session of this.sessions) this.drop(session);
  }

  start() {
    this.isUp = true;
  }

  /** As when a client has been silent for too long. */
  dropClientOf(process) {
    for (const session of this.sessions) if (session.process === process) this.drop(session);
  }

  private drop(session) {
    if (!session.connection) return;
    const { isAnnounced } = session.connection;
    session.connection = undefined;
    session.process.after(this.network.delayMs(), () => {
      if (isAnnounced) session.listener.onDown();
      this.connect(session, RECONNECT_MS);
    });
  }

  private handOver(session, delivery) {
    this.inOrder(session, () => {
      session.listener.onMessage({ topic: delivery.topic, payload: delivery.payload, qos: 1, retain: false });
      // Its PUBACK is lost with the connection, or with a master that was killed over the message.
      this.inOrder(session, () => delivery.confirm());
    });
  }

  /** Over TCP: late, but in order, and lost only with the connection. */
  private inOrder(session, task) {
    const { connection, process } = session;
    if (!connection) return;
    connection.queue.push(task);
    process.after(this.network.delayMs(), () => session.connection === connection && connection.queue.shift()());
  }

  private connect(session, delayMs) {
    session.process.after(delayMs + this.network.delayMs(), () => {
      if (!this.isUp) return this.connect(session, RECONNECT_MS);
      const connection = (session.connection = { queue: [], isAnnounced: false });
      if (session.process.name === 'master')
        for (const delivery of [...this.kept.backlogOf(CLUSTER), ...this.replayable]) this.handOver(session, delivery);
      this.inOrder(session, () => {
        connection.isAnnounced = true;
        session.listener.onUp();
      });
    });
  }
}
