// Compiles src/core/kernel/wasm, and the few files of arithmetic that it shares with the JavaScript, to WebAssembly.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { inLanes } from './lanes.js';

// The compiler is WebAssembly itself, and has finished before V8's optimising of it could pay.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
const { default: asc } = await import('assemblyscript/asc');

function readFile(name, baseDirectory) {
  const path = resolve(baseDirectory, name);
  if (!existsSync(path)) return null;
  // TypeScript wants imports to end in .js, and AssemblyScript does not.
  return inLanes(path, readFileSync(path, 'utf8')).replaceAll(/(from '\.[^']*)\.js'/g, "$1'");
}

/** As a module, which a browser and a bundler can load as well as Node. */
function writeFile(name, bytes, baseDirectory) {
  const path = resolve(baseDirectory, name);
  mkdirSync(dirname(path), { recursive: true });
  const base64 = Buffer.from(bytes).toString('base64');
  writeFileSync(path, `export default Uint8Array.from(atob('${base64}'), (byte) => byte.charCodeAt(0));\n`);
}

const { error } = await asc.main(
  [
    ['src/core/kernel/wasm/index.ts', '--baseDir', join(import.meta.dirname, '..')],
    ['--outFile', 'dist/core/kernel/kernel-bytes.mjs'],
    // Relaxed SIMD would fuse multiplications and additions, and so change the bits.
    ['--enable', 'simd,threads'],
    ['--importMemory', '--noExportMemory', '--sharedMemory', '--initialMemory', '1', '--maximumMemory', '65536'],
    ['--runtime', 'stub', '--use', 'abort=', '--uncheckedBehavior', 'always', '--noAssert', '--optimizeLevel', '3'],
    // These warn of handing vectors to JavaScript, and of exporting types; neither reaches it.
    ['--disableWarning', '112', '--disableWarning', '235'],
  ].flat(),
  { readFile, writeFile, stderr: process.stderr },
);
if (error) throw error;
