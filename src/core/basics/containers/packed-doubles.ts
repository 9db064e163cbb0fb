// Doubles end to end, little-endian: as bytes on the wire, and as base64 in a journal, which keeps every bit.
import { toBase64 } from '@exodus/bytes/base64.js';

export const BYTES_PER_DOUBLE = Float64Array.BYTES_PER_ELEMENT;
/** The body's index, its coordinate and its rate. */
export const DOUBLES_PER_RESET = 3;

export const base64Of = (bytes: Uint8Array): string => toBase64(bytes);

/** Like other decoders, and unlike the library's, `atob` lets the last character's spare bits be anything. */
export function bytesIn(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

const NO_DOUBLES = new Float64Array(0);

export function doublesIn(base64 = ''): Float64Array {
  if (base64 === '') return NO_DOUBLES;
  const bytes = bytesIn(base64);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const doubles = new Float64Array(bytes.length / BYTES_PER_DOUBLE);
  for (let index = 0; index < doubles.length; index++) doubles[index] = view.getFloat64(BYTES_PER_DOUBLE * index, true);
  return doubles;
}

export function bytesOf(doubles: ArrayLike<number>): Uint8Array {
  const view = new DataView(new ArrayBuffer(BYTES_PER_DOUBLE * doubles.length));
  for (let index = 0; index < doubles.length; index++) view.setFloat64(BYTES_PER_DOUBLE * index, doubles[index], true);
  return new Uint8Array(view.buffer);
}

/** A copy with zeros at its end. */
export function lengthened(doubles: Float64Array, length: number): Float64Array<ArrayBuffer> {
  const longer = new Float64Array(length);
  longer.set(doubles);
  return longer;
}
