// What makes two sweeps the same, so that one may take up the other's parts.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';

/** These change no run. An option that is missing here costs a resumption, and never a wrong result. */
const IDLE_OPTIONS = ['on', 'parts', 'sbatch', 'workDir', 'resume', 'jobs', 'csv', 'json', 'figure', 'junit', 'worst'];
const MOST_READ_BYTES = 2 ** 24;

/** Of the code itself, since two builds may have one version number. */
export function buildDigest(): string {
  const here = import.meta.dirname;
  // Python's package has it all bundled into one folder.
  const folders =
    basename(here) === 'slurm' ? ['core', 'lab', 'library'].map((name) => join(here, '../..', name)) : [here];
  const hash = createHash('sha256').update(process.versions.v8);
  for (const folder of folders)
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort())
      if (/\.(js|wasm)$/.test(name)) hash.update(readFileSync(join(folder, name)));
  return hash.digest('hex');
}

/** What the words of a shell command may name, but for the files that it writes. */
function pathsIn(command: string): string[] {
  const matches = command.replace(/(>+|\btee(\s+-a)?\s)\s*\S+/g, '').matchAll(/"([^"]*)"|'([^']*)'|([^\s"';|&<=()]+)/g);
  const words = [...matches].map((match) =>
    match
      .slice(1)
      .join('')
      .replace(/^~(?=\/|$)/, homedir)
      .replace(/\$\{?(\w+)\}?/g, (_, name: string) => process.env[name] ?? ''),
  );
  let directory = '.';
  return words.flatMap((word, place) => {
    const before = words[place - 1];
    if (before === 'cd') directory = resolve(directory, word);
    const module = word.replaceAll('.', '/');
    const names = before === '-m' ? [word, `${module}.py`, `${module}/__main__.py`] : [word];
    return names.map((name) => resolve(directory, name));
  });
}

/** An edited program is another controller. What it imports cannot be known, so only the user can vouch for the rest. */
function filesNamedIn(command: string): unknown[] {
  return pathsIn(command).map((path) => {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) return undefined;
      return stats.size > MOST_READ_BYTES
        ? stats.mtimeMs
        : createHash('sha256').update(readFileSync(path)).digest('hex');
    } catch {
      return undefined;
    }
  });
}

function withoutLoss(_: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value];
  if (Object.is(value, -0)) return { number: '-0' };
  return typeof value === 'number' && !Number.isFinite(value) ? { number: String(value) } : value;
}

export function identityOf(plan: SweepPlan, points: GridPoint[], build: string): string {
  const { controller } = plan.options;
  const options = Object.entries(plan.options).filter(
    ([name, value]) => value !== undefined && !IDLE_OPTIONS.includes(name),
  );
  const program = typeof controller === 'string' && [process.cwd(), filesNamedIn(controller)];
  const whole = [build, { ...plan, options: options.sort(([p], [q]) => (p < q ? -1 : 1)) }, program];
  const hash = createHash('sha256').update(JSON.stringify(whole, withoutLoss));
  for (const point of points) hash.update(Float64Array.from(point));
  return hash.digest('hex').slice(0, 16);
}
