// Arduino's usual client drops a packet over 256 bytes without a word, so no stop or status is larger.
import type { Collision, Pair } from '../../core/model/state-types.js';
import { utf8BytesOf } from '../common/utf8.js';
import { cutToFit } from './emergency-latch.js';
import type { Publication } from './messages.js';

export const MOST_PACKET_BYTES = 256;
/** No more than this many could fit. */
export const MOST_LISTED_COLLISIONS = 4;
/** With all its digits, a point would crowd out the only collision of most stops. */
const POINT_STEPS_PER_CM = 100;
const MOST_DIGITS = 15;

/** Of an MQTT 3.1.1 PUBLISH at QoS 1: its type, its length, the topic with its length, the packet's id and the payload. */
export function packetBytesOf(topic: string, payload: string): number {
  const remainingBytes = 2 + utf8BytesOf(topic) + 2 + utf8BytesOf(payload);
  return 1 + Math.ceil(Math.log2(remainingBytes + 1) / 7) + remainingBytes;
}

/** A collision as a stop lists it. */
export function listedCollisionOf({ pendulum, otherPendulum, obstacle, cart, limit, point }: Collision): Pair {
  const [x, y] = [point.x, point.y].map((cm) => Math.round(cm * POINT_STEPS_PER_CM) / POINT_STEPS_PER_CM);
  const listed = { pendulum, otherPendulum, obstacle, cart, ...(limit && { limit }), point: { x, y } };
  return listed;
}

/** From the number itself down to one digit of it. */
function roundingsOf(exact: number): number[] {
  return [exact, ...Array.from({ length: MOST_DIGITS }, (_, cut) => Number(exact.toPrecision(MOST_DIGITS - cut)))];
}

/**
 * What a device needs in order to obey always fits. `time`, `source` and `collisions` share the rest, in that order. Only
 * the longest names cost `time` some digits.
 */
export function packetOf(prefix: string, { channel, payload }: Publication): { topic: string; payload: string } {
  const topic = `${prefix}/${channel}`;
  const { time, source, collisions, ...needed } = payload;
  let fields: object = needed;
  const fits = (more: object) => packetBytesOf(topic, JSON.stringify({ ...fields, ...more })) <= MOST_PACKET_BYTES;
  const add = (more: object) => {
    if (fits(more)) fields = { ...fields, ...more };
  };
  if (time !== undefined) add({ time: roundingsOf(time).find((rounded) => fits({ time: rounded })) });
  if (source !== undefined) add({ source: cutToFit(source, (cut) => fits({ source: cut })) });
  for (let count = 0; collisions && count <= Math.min(collisions.length, MOST_LISTED_COLLISIONS); count++)
    add({ collisions: collisions.slice(0, count) });
  return { topic, payload: JSON.stringify(fields) };
}
