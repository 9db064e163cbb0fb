/** The same memory, with no copy. A Buffer comes out of another thread as a plain array. */
export const bufferOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);
