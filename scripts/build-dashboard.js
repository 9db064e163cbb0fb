// Bundles the dashboard with all that it needs, so that the page loads nothing from the network: once for the gateway to
// serve, and once as the single file that `pendulum publish` fills in.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const source = join(import.meta.dirname, '../src/dashboard');
const target = join(import.meta.dirname, '../dist/dashboard');
const html = readFileSync(join(source, 'index.html'), 'utf8');
const common = {
  outdir: target,
  bundle: true,
  target: 'es2022',
  minify: true,
  loader: { '.yaml': 'text', '.svg': 'dataurl' },
  logLevel: 'warning',
};

await build({
  ...common,
  entryPoints: { main: join(source, 'main.ts'), background: join(source, 'background/background.ts') },
  format: 'esm',
  sourcemap: true,
});
writeFileSync(join(target, 'index.html'), html);

// Not a module, which a thread could not be made from in a file or a sandboxed frame.
const { outputFiles } = await build({
  ...common,
  entryPoints: [join(source, 'published/entry.ts')],
  format: 'iife',
  write: false,
});
const [script, style] = ['.js', '.css'].map((ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text);
// esbuild escapes "</script", but not the start of a comment, which can keep the element from ending.
const inlineScript = script.replaceAll('<!--', '\\x3C!--');
const page = [
  ['data-view="editor"', 'data-view="student" data-published'],
  ['<script type="module" src="main.js"></script>', ''],
  ['</body>', `<script id="program">${inlineScript}</script></body>`],
  ['<link rel="stylesheet" href="main.css" />', `<style>${style}</style>`],
].reduce((text, [before, after]) => {
  if (!text.includes(before)) throw new Error(`index.html has no ${before}`);
  return text.replace(before, () => after);
}, html);
writeFileSync(join(target, '../published-page.html'), page);
