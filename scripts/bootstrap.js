// Lets `npm start`, `npm test`, `npm pack` and an install from git work on a fresh clone, so it may import nothing but
// Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

// The dashboard bundles these.
const EXAMPLES = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => join('examples', name));
const BUILD_INPUTS = ['package-lock.json', 'tsconfig.json', 'proto', 'scripts', 'src', ...EXAMPLES];

// PM2 loads ecosystem.config.js, an ES module, with require(). npm itself only warns of `engines`.
if (!process.features.require_module) {
  const { engines } = JSON.parse(readFileSync('package.json', 'utf8'));
  console.error(
    `pendulum-cluster needs Node ${engines.node}; this Node, ${process.version}, cannot require() ES modules`,
  );
  process.exit(1);
}
// `npm ci` runs this script again, as `prepare`.
if (process.env.IS_BOOTSTRAPPING) process.exit(0);
// An outer `npm install --global` or `npm pack --dry-run` hands its flags down.
if (!isInstalled()) npm('ci --include=dev --no-global --no-dry-run --no-audit --no-fund --loglevel=error');
if (!isBuilt()) npm('run --no-global build');

function isInstalled() {
  // npm's own record of what it has installed.
  const recordPath = 'node_modules/.package-lock.json';
  if (!existsSync(recordPath)) return false;
  const installed = packagesIn(recordPath);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function packagesIn(lockfilePath) {
  return JSON.parse(readFileSync(lockfilePath, 'utf8')).packages;
}

function isBuilt() {
  const stamp = statSync('dist/.built', { throwIfNoEntry: false });
  if (!stamp || !existsSync('examples/python/pendulum_cluster/engine')) return false;
  return BUILD_INPUTS.every((path) => lastChangeMs(path) <= stamp.mtimeMs);
}

function lastChangeMs(path) {
  const stats = statSync(path);
  const entries = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...entries.map((entry) => lastChangeMs(join(path, entry))));
}

function npm(command) {
  const env = { ...process.env, IS_BOOTSTRAPPING: 'true' };
  // Standard output is left to `npm pack`, whose callers read the tarball's name there.
  const { status } = spawnSync(`npm ${command}`, { shell: true, env, stdio: ['inherit', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
