// Lets `npm start` and `npm test` work on a fresh clone, so it may import nothing but Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

// The dashboard bundles these.
const EXAMPLES = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => join('examples', name));
const BUILD_INPUTS = ['package-lock.json', 'tsconfig.json', 'proto', 'scripts', 'src', ...EXAMPLES];

if (!isInstalled()) npm('ci --include=dev --no-audit --no-fund --loglevel=error');
if (!isBuilt()) npm('run build');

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
  return stamp !== undefined && BUILD_INPUTS.every((path) => lastChangeMs(path) <= stamp.mtimeMs);
}

function lastChangeMs(path) {
  const stats = statSync(path);
  const entries = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...entries.map((entry) => lastChangeMs(join(path, entry))));
}

function npm(command) {
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
