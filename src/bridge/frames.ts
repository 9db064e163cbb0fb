// What crosses the pipes to Python: four 32-bit words, then doubles, then JSON. pendulum_cluster/_child.py is the other end.
// Reads and writes block, since a turn of the event loop would cost more than a step does.
import { readSync, writeSync } from 'node:fs';

const [INPUT, OUTPUT] = [0, 1];
const HEAD_BYTES = 16;
const FIRST_CAPACITY_BYTES = 1 << 16;
export const NO_DOUBLES = new Float64Array(0);

export interface Frame {
  /** From Python, the handle that bare doubles are for, or 0. To Python, a kind of reply. */
  tag: number;
  /** Good until the next frame is read. */
  doubles: Float64Array;
  json: string;
}

class Space {
  readonly bytes: Buffer;
  readonly head: Uint32Array;
  readonly doubles: Float64Array;

  constructor(byteCount: number) {
    const memory = new ArrayBuffer(8 * Math.ceil(byteCount / 8));
    this.bytes = Buffer.from(memory);
    this.head = new Uint32Array(memory, 0, HEAD_BYTES / 4);
    this.doubles = new Float64Array(memory, HEAD_BYTES);
  }
}

let incoming = new Space(FIRST_CAPACITY_BYTES);
let outgoing = new Space(FIRST_CAPACITY_BYTES);

/** The two sides take turns, so a read never reaches into a second frame. The process ends when Python closes its end. */
export function readFrame(): Frame {
  let readBytes = readAtLeast(0, HEAD_BYTES);
  const { 0: tag, 1: doubleCount, 2: jsonBytes } = incoming.head;
  const jsonStart = HEAD_BYTES + 8 * doubleCount;
  if (jsonStart + jsonBytes > incoming.bytes.length) {
    const larger = new Space(jsonStart + jsonBytes);
    incoming.bytes.copy(larger.bytes, 0, 0, readBytes);
    incoming = larger;
  }
  readBytes = readAtLeast(readBytes, jsonStart + jsonBytes);
  return {
    tag,
    doubles: incoming.doubles.subarray(0, doubleCount),
    json: jsonBytes === 0 ? '' : incoming.bytes.toString('utf8', jsonStart, readBytes),
  };
}

function readAtLeast(readBytes: number, wantedBytes: number): number {
  while (readBytes < wantedBytes) {
    const count = readSync(INPUT, incoming.bytes, readBytes, incoming.bytes.length - readBytes, null);
    if (count === 0) process.exit();
    readBytes += count;
  }
  return readBytes;
}

export function writeFrame(tag: number, doubles: Float64Array, json = ''): void {
  const jsonStart = HEAD_BYTES + doubles.byteLength;
  const jsonBytes = json === '' ? 0 : Buffer.byteLength(json);
  const endByte = jsonStart + jsonBytes;
  if (endByte > outgoing.bytes.length) outgoing = new Space(endByte);
  outgoing.head[0] = tag;
  outgoing.head[1] = doubles.length;
  outgoing.head[2] = jsonBytes;
  outgoing.doubles.set(doubles);
  if (jsonBytes > 0) outgoing.bytes.write(json, jsonStart);
  try {
    for (let sent = 0; sent < endByte;) sent += writeSync(OUTPUT, outgoing.bytes, sent, endByte - sent);
  } catch {
    // Python has gone.
    process.exit();
  }
}
