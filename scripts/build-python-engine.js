// Bundles the Python package's Node child into that package, so that it needs neither node_modules nor this checkout.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const target = join(root, 'examples/python/pendulum_cluster/engine');
const { engines } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

rmSync(target, { recursive: true, force: true });
const { metafile } = await build({
  metafile: true,
  absWorkingDir: root,
  // A sweep looks for worker.js and task.js beside its own code, so all the files share one folder.
  entryPoints: {
    main: 'src/bridge/main.ts',
    worker: 'src/library/sweep-threads/worker.ts',
    task: 'src/library/slurm/task.ts',
  },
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
const ASSETS = ['@resvg/resvg-wasm/index_bg.wasm', 'dejavu-fonts-ttf/ttf/DejaVuSans.ttf'];
for (const file of ASSETS) copyFileSync(createRequire(import.meta.url).resolve(file), join(target, basename(file)));

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8'));
  return [`${name} ${version} (${license}), from https://www.npmjs.com/package/${name}`, ...texts].join('\n\n');
}

const carried = [...Object.keys(metafile.inputs), ...ASSETS.map((file) => `node_modules/${file}`)];
const packages = new Set(carried.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => noticeOf(join(root, folder)));
writeFileSync(join(target, 'licenses.txt'), `${notices.join('\n\n----\n\n')}\n`);
