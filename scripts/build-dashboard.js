// Bundles the dashboard with all that it needs, so that the page loads nothing from the network.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const source = join(import.meta.dirname, '../src/dashboard');
const target = join(import.meta.dirname, '../dist/dashboard');

await build({
  entryPoints: [join(source, 'main.ts')],
  outdir: target,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  minify: true,
  sourcemap: true,
  loader: { '.yaml': 'text', '.svg': 'dataurl' },
  logLevel: 'warning',
});
copyFileSync(join(source, 'index.html'), join(target, 'index.html'));
