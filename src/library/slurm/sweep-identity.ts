// What makes two sweeps the same, so that one may take up the other's parts.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import type { SweepPlan } from '../../lab/sweeps/run-one-point.js';

/** These change no run. An option that is missing here costs a resumption, and never a wrong result. */
const IDLE_OPTIONS = ['on', 'parts', 'sbatch', 'workDir', 'jobs', 'csv', 'json', 'figure', 'junit', 'worst'];
const MOST_READ_BYTES = 2 ** 24;

/** Of the code itself, since two builds may have one version number. */
export function buildDigest(): string {
  const folders = ['core', 'lab', 'library'].map((name) => join(import.meta.dirname, '../..', name));
  const hash = createHash('sha256').update(process.versions.v8);
  for (const folder of folders)
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort())
      if (/\.(js|wasm)$/.test(name)) hash.update(readFileSync(join(folder, name)));
  return hash.digest('hex');
}

/** An edited program is another controller. What it imports cannot be known. */
function filesNamedIn(command: string): unknown[] {
  const words = command.replace(/>+\s*\S+/g, '').matchAll(/"([^"]*)"|'([^']*)'|([^\s"';|&<=()]+)/g);
  return [...words].map((match) => {
    const path = match.slice(1).join('');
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
