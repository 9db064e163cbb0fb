// A link holds the whole scenario in its fragment, so nothing is stored until someone opens it.
import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import { getStreamAsArrayBuffer } from 'get-stream';

const MOST_UNPACKED_BYTES = 2 ** 24;

export async function pack(value: unknown): Promise<string> {
  const packed = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream('deflate'));
  return toBase64url(new Uint8Array(await new Response(packed).arrayBuffer()));
}

export async function unpack(code: string): Promise<unknown> {
  const unpacked = new Blob([fromBase64url(code, { padding: 'both' })])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'));
  const buffer = await getStreamAsArrayBuffer(unpacked, { maxBuffer: MOST_UNPACKED_BYTES });
  // That buffer is resizable, which a Response refuses; a copy is not.
  return new Response(buffer.slice(0)).json();
}
