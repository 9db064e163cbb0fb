import type { Writable } from 'node:stream';
import type { Aedes } from 'aedes';
import { readLoopTopic } from '../../interlock/control-loop-topics.js';

/**
 * A message for a subscriber that is not reading takes up one of the few places that all publishers share, stops' too.
 * The loop's messages are many, and soon stale, so such a subscriber gets none until it has caught up.
 */
export function shedLoopTraffic(broker: Aedes, cluster: string): void {
  const authorize = broker.authorizeForward.bind(broker);
  broker.authorizeForward = (client, packet) => {
    const { writableLength, writableCorked } = client.conn as Writable;
    const isBehind = writableLength > 0 && writableCorked === 0;
    return isBehind && readLoopTopic(cluster, packet.topic) ? null : authorize(client, packet);
  };
}
