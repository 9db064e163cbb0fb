// Bundles the Python package's Node child into that package, so that it needs neither node_modules nor this checkout.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const target = join(root, 'examples/python/pendulum_cluster/engine');
const { engines } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

rmSync(target, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  // A sweep looks for worker.js beside its own code, so all the files share one folder.
  entryPoints: { main: 'src/bridge/main.ts', worker: 'src/library/sweep-threads/worker.ts' },
  outdir: target,
  bundle: true,
  // What a call imports late, such as the figures, then costs nothing at the start.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // For the CommonJS libraries that require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
writeFileSync(join(target, 'package.json'), `${JSON.stringify({ type: 'module', engines })}\n`);
// What the environments draw their frames with.
for (const file of ['@resvg/resvg-wasm/index_bg.wasm', 'dejavu-fonts-ttf/ttf/DejaVuSans.ttf'])
  copyFileSync(createRequire(import.meta.url).resolve(file), join(target, basename(file)));
