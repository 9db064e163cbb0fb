// aedes is made to be one of several brokers that share a database. Ours is alone, and two of those provisions do it harm.
import { Aedes, type AedesOptions, type AedesPublishPacket, type PublishPacket } from 'aedes';
import { CONNECTION_OPTIONS } from './connection-limits.js';

/** What aedes's typings leave out. */
interface Internals {
  counter: number;
  maxTopicLevels: number;
  persistence: { putWill(): Promise<void>; storeRetained(packet: PublishPacket): Promise<void> };
  mq: { emit(packet: AedesPublishPacket, done: unknown): unknown };
  publish(packet: PublishPacket, ...rest: unknown[]): void;
}

export async function createLoneBroker(hooks: AedesOptions = {}): Promise<Aedes> {
  const broker = await Aedes.createBroker({ ...CONNECTION_OPTIONS, ...hooks });
  storeNoWills(broker as unknown as Internals);
  passOnEveryMessageInOrder(broker as unknown as Internals);
  return broker;
}

/**
 * Stored wills are for the sweep of dead brokers, which goes by the wall clock, and takes this one for dead when that steps
 * forward. The will of a client that is really gone is published from its connection.
 */
function storeNoWills({ persistence }: Internals): void {
  persistence.putWill = () => Promise.resolve();
}

/**
 * aedes numbers a message, waits for the database if it is retained or above QoS 0, and then drops it as a duplicate if
 * a later one has overtaken it. Here a retained message does not wait, and each is numbered as it goes out.
 */
function passOnEveryMessageInOrder(broker: Internals): void {
  const { mq, persistence } = broker;
  const [publish, emit] = [broker.publish.bind(broker), mq.emit.bind(mq)];
  broker.publish = (packet, ...rest) => {
    // aedes is about to refuse a deeper topic, which would make its search of the retained ones throw.
    const isRetained = packet.retain && packet.topic.split('/').length <= broker.maxTopicLevels;
    // In memory, this is done by the time it returns.
    if (isRetained) void persistence.storeRetained(packet);
    publish(isRetained ? { ...packet, retain: false } : packet, ...rest);
  };
  mq.emit = (packet, done) => emit(Object.assign(packet, { brokerCounter: ++broker.counter }), done);
}
