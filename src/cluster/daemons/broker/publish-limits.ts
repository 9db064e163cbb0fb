import type { Aedes, PublishPacket } from 'aedes';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { LIMITS } from '../../../core/basics/limits.js';

/** What the broker spends on a retained message, however small. */
const LEAST_RETAINED_BYTES = 1024;

/** MQTT 3.1.1 has no way to refuse a message but to drop its sender. */
export function limitPublishing(broker: Aedes, logger: Logger): void {
  const authorize = broker.authorizePublish.bind(broker);
  const problemOf = publishLimits();
  broker.authorizePublish = (client, packet, done) =>
    authorize(client, packet, (denial) => {
      const problem = denial ? undefined : problemOf(packet);
      if (problem) logger.warn(`dropped a client: ${problem.message}`);
      done(denial ?? problem);
    });
}

/** Returns what tells why a message is refused, if it is. It keeps count of those that the broker retains. */
export function publishLimits(): (packet: PublishPacket) => Error | undefined {
  const retainedBytesOf = new Map<string, number>();
  let retainedBytes = 0;
  return ({ topic, payload, retain }) => {
    const payloadBytes = Buffer.byteLength(payload);
    if (payloadBytes > LIMITS.brokerPayloadBytes)
      return new Error(`a payload has ${payloadBytes} bytes; at most ${LIMITS.brokerPayloadBytes} are allowed`);
    if (!retain) return undefined;
    const bytes = payloadBytes === 0 ? 0 : Math.max(LEAST_RETAINED_BYTES, payloadBytes + topic.length);
    const totalBytes = retainedBytes + bytes - (retainedBytesOf.get(topic) ?? 0);
    // A full broker still takes the little that a simulation's status needs, or the master could not stay connected.
    const mostBytes = LIMITS.retainedBytes * (bytes === LEAST_RETAINED_BYTES && topic.endsWith('/status') ? 2 : 1);
    if (totalBytes > Math.max(mostBytes, retainedBytes))
      return new Error(`retained messages would take more than ${LIMITS.retainedBytes} bytes, the most allowed`);
    retainedBytes = totalBytes;
    if (bytes === 0) retainedBytesOf.delete(topic);
    else retainedBytesOf.set(topic, bytes);
    return undefined;
  };
}
