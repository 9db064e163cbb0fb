// The embedded broker keeps no sessions, but it does keep emergency stops and what follows them for the master. Each goes to
// the master at once if it is there, and its sender is answered only when the master has it or the disk does.
import type { Aedes, Client, PublishPacket } from 'aedes';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { KeptStops, type Delivery, type KeptStop } from '../../interlock/kept-stops.js';
import { availabilityTopicOf, masterClientIdOf, readMessage, topicOf } from '../../interlock/messages.js';
import { LIMITS } from '../../../core/basics/limits.js';
import type { SlotFile } from '../../store/preallocated-notes.js';

const NAME_PATTERN = /^[\w-]{1,64}$/;
/** Room for every simulation, beside as many names that are of none. */
const MOST_KEPT = 2 * LIMITS.simulations;
/** A cluster whose own broker found the port taken uses this one. Its name alone, as a key, says so. */
const GUEST: KeptStop = { hasStop: false };
/** Deliveries are numbered apart, since aedes drops a packet whose number is below the last from the same origin. */
const ORIGIN = 'stop-mailbox';

interface ConnectedMaster {
  client: Client;
  /** A client acknowledges in the order of delivery. */
  unacknowledged: Delivery[];
}

export class StopMailbox {
  private readonly kept: KeptStops;
  /** By cluster. */
  private readonly masters = new Map<string, ConnectedMaster>();
  private readonly clusters = new WeakMap<Client, string>();
  /** What sends the PUBACKs that are owed, by the key of the note. */
  private readonly answers = new Map<string, Set<() => void>>();
  private deliveryCount = 0;
  private broker: Aedes | undefined;

  constructor(
    private readonly ownCluster: string,
    private readonly file: SlotFile<KeptStop>,
    private readonly logger: Logger,
  ) {
    this.kept = new KeptStops(file);
  }

  /** Call last, so that it keeps only what the other hooks let through. */
  attachTo(broker: Aedes): void {
    this.broker = broker;
    const authorizePublish = broker.authorizePublish.bind(broker);
    const authorizeForward = broker.authorizeForward.bind(broker);
    broker.authorizePublish = (client, packet, done) =>
      authorizePublish(client, packet, (denial) => (denial ? done(denial) : this.keep(client, packet, done)));
    // A master gets these by one way alone, so that they keep their order. All else goes to it at QoS 0, so that each
    // of its PUBACKs is for one of them.
    broker.authorizeForward = (client, packet) => {
      const cluster = this.clusters.get(client);
      if (packet.brokerId === ORIGIN || cluster === undefined) return authorizeForward(client, packet);
      const isOfItsOwn = this.emergencyIn(packet, packet.retain)?.cluster === cluster;
      return isOfItsOwn ? null : authorizeForward(client, { ...packet, qos: 0 });
    };
    broker.on('clientReady', (client) => this.welcome(client));
    broker.on('ack', (_packet, client) => {
      const master = this.masters.get(this.clusters.get(client) ?? '');
      const delivery = master?.client === client ? master.unacknowledged.shift() : undefined;
      delivery?.confirm();
      if (delivery && !this.file.get(delivery.key)) this.answer(delivery.key);
    });
    // The last will of a master that went before this broker started is gone.
    const topic = availabilityTopicOf(this.ownCluster);
    broker.publish({ cmd: 'publish', topic, payload: 'offline', qos: 1, retain: true, dup: false }, () => undefined);
  }

  /** A numbered stop counts too, since only the master can tell whether it gave that number. */
  private emergencyIn({ topic, payload }: PublishPacket, retain: boolean) {
    const [cluster] = topic.split('/', 1);
    if (!/\/(collision|emergency)\//.test(topic) || (cluster !== this.ownCluster && !this.file.get(cluster)))
      return undefined;
    const heard = readMessage(cluster, { topic, payload: payload.toString(), retain });
    if (!heard || heard.kind === 'ack' || heard.kind === 'flaw') return undefined;
    return (heard.kind !== 'command' || heard.isStop) && NAME_PATTERN.test(heard.simulation)
      ? { ...heard, cluster }
      : undefined;
  }

  private keep(sender: Client | null, packet: PublishPacket, done: (refusal?: Error) => void): void {
    const emergency = this.emergencyIn(packet, false);
    if (!emergency || (emergency.kind === 'command' && sender && this.clusters.has(sender))) {
      done();
      return;
    }
    const { cluster, simulation } = emergency;
    const key = `${cluster}/${simulation}`;
    if (emergency.kind === 'restart' && packet.dup) {
      this.refuseResentRestart(cluster, simulation, packet.topic);
      done();
    } else if (this.file.size >= MOST_KEPT && !this.file.get(key) && !this.isServing(cluster)) {
      const refusal = new Error(`the stops of ${MOST_KEPT} simulations already wait for the master`);
      this.logger.error(`dropped a client: ${refusal.message}`);
      done(refusal);
    } else {
      this.deliver(cluster, this.kept.keep(cluster, simulation, emergency, packet.payload.toString()));
      if (packet.qos === 0) done();
      else this.answerOnceSafe(key, done);
    }
  }

  private refuseResentRestart(cluster: string, simulation: string, restartTopic: string): void {
    const reason = 'a restart that was sent again may be older than the release, and does not count';
    const [topic, payload] = [topicOf(cluster, simulation, 'errors'), JSON.stringify({ topic: restartTopic, reason })];
    this.logger.warn(reason, { simulation });
    this.broker?.publish({ cmd: 'publish', topic, payload, qos: 0, retain: false, dup: false }, () => undefined);
  }

  private answerOnceSafe(key: string, answer: () => void): void {
    const answers = this.answers.get(key) ?? new Set();
    this.answers.set(key, answers.add(answer));
    void this.file.isSafe(key).then((isSafe) => isSafe && answers.delete(answer) && answer());
  }

  private answer(key: string): void {
    const answers = this.answers.get(key) ?? new Set();
    this.answers.delete(key);
    for (const answer of answers) if (answers.delete(answer)) answer();
  }

  private isServing(cluster: string): boolean {
    return this.masters.get(cluster)?.client.closed === false;
  }

  private welcome(client: Client): void {
    const cluster = clusterOfMaster(client);
    if (cluster === undefined) return;
    const isNewGuest = cluster !== this.ownCluster && !this.file.get(cluster);
    if (isNewGuest && this.file.size < LIMITS.simulations) this.file.set(cluster, GUEST);
    this.clusters.set(client, cluster);
    this.masters.set(cluster, { client, unacknowledged: [] });
    client.conn.once('close', () => this.masters.get(cluster)?.client === client && this.masters.delete(cluster));
    for (const delivery of this.kept.backlogOf(cluster)) this.deliver(cluster, delivery);
  }

  private deliver(cluster: string, delivery: Delivery): void {
    const master = this.masters.get(cluster);
    if (!master || master.client.closed) return;
    master.unacknowledged.push(delivery);
    const { topic, payload } = delivery;
    const origin = { brokerId: ORIGIN, brokerCounter: ++this.deliveryCount };
    const packet = { cmd: 'publish', topic, payload, qos: 1, retain: false, dup: false, ...origin } as const;
    master.client.publish(packet, () => undefined);
  }
}

/** Its id alone would not do: many a device is called "plc-master". */
function clusterOfMaster({ id, will }: Client & { will?: { topic: string } | null }): string | undefined {
  const cluster = id.slice(0, -masterClientIdOf('').length);
  const isMaster = id === masterClientIdOf(cluster) && will?.topic === availabilityTopicOf(cluster);
  return isMaster && NAME_PATTERN.test(cluster) ? cluster : undefined;
}
