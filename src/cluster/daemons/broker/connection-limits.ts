// What one connection may cost the broker, whatever it publishes.
import type { Socket } from 'node:net';
import type { AedesOptions } from 'aedes';
import { LIMITS } from '../../../core/basics/limits.js';

export const CONNECTION_OPTIONS: AedesOptions = {
  // Until it is dropped, a subscriber that has stopped reading holds up every publisher, and so the interlock.
  drainTimeout: 1_000,
  // A kept session would queue without bound, outlive its token, and replay stale commands to a device.
  // What the master must not miss is kept by the StopMailbox.
  preConnect: (_client, packet, done) => {
    packet.clean = true;
    done(null, true);
  },
};

/** Room for the longest topic beside the longest payload. */
const MOST_PACKET_BYTES = LIMITS.brokerPayloadBytes + 2 ** 17;

/** aedes would buffer a whole packet, of up to 256 MiB, before anyone could refuse it. Call once it has the socket. */
export function limitPacketSize(socket: Socket): void {
  // A packet is a type byte, its body's length in up to four bytes of seven bits, and the body.
  let [headerBytes, declaredBytes, bodyBytesLeft] = [0, 0, 0];
  socket.on('data', (chunk: Buffer) => {
    let at = bodyBytesLeft;
    while (at < chunk.length) {
      const byte = chunk[at++];
      if (headerBytes++ === 0) continue;
      declaredBytes += (byte & 0x7f) * 128 ** (headerBytes - 2);
      if (declaredBytes > MOST_PACKET_BYTES) {
        socket.destroy(new Error(`a packet has more than ${MOST_PACKET_BYTES} bytes, which is the most allowed`));
        return;
      }
      if (byte & 0x80) continue;
      at += declaredBytes;
      headerBytes = declaredBytes = 0;
    }
    bodyBytesLeft = at - chunk.length;
  });
}
