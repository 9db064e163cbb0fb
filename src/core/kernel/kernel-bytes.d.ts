/** Written by scripts/build-kernel.js. */
declare module '#kernel-bytes' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
