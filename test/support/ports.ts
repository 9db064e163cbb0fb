import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

// Below the range from which the kernel picks for outgoing connections, so a port stays free while its daemon is down.
// Above 10080, the last that browsers and fetch refuse.
const LOWEST_PORT = 10_100;
const HIGHEST_PORT = 32_000;

// A port that looks free may be about to be used, so each of mocha's workers keeps to a share of its own.
// There must be more than the `jobs` in .mocharc.json, since the last is for a run with no workers beside them.
const SHARE_COUNT = 6;
const SHARE_WIDTH = Math.floor((HIGHEST_PORT - LOWEST_PORT) / SHARE_COUNT);
const shareStart = LOWEST_PORT + SHARE_WIDTH * (Number(process.env.MOCHA_WORKER_ID ?? SHARE_COUNT - 1) % SHARE_COUNT);
// From a random place, for other runs on the machine; then in turn, so that no port is given twice.
let nextOffset = randomInt(SHARE_WIDTH);

/** The first of `count` free loopback ports in a row. */
export async function freePorts(count = 1) {
  for (;;) {
    if (nextOffset + count > SHARE_WIDTH) nextOffset = 0;
    const first = shareStart + nextOffset;
    nextOffset += count;
    const free = await Promise.all(Array.from({ length: count }, (_, offset) => isFree(first + offset)));
    if (free.every(Boolean)) return first;
  }
}

export async function isFree(port) {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return false;
  }
  await once(server.close(), 'close');
  return true;
}

/** Unlike `isFree`, this cannot take the port from under a server that is about to listen. */
export async function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
