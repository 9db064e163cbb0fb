import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import { JSON_HELP } from '../args/typed-parameters.js';
import { writeOutput } from '../output/file-or-stdout.js';

const SCHEMA_URL = new URL('../../../dist/scenario.schema.json', import.meta.url);

const STARTER = `# A bob is let go from 30 degrees, and hits another that hangs at rest.
maxTime: 10 s
onCollision: bounce # or stop-and-resume, stop-and-reset, pass-through
restitution: 1 # 1 loses no energy in a hit; 0 does not bounce

# A number with no unit is in cm, kg, s or rad.
defaults: { length: 50 cm, mass: 1 kg, radius: 2 cm, gravity: 9.81 m/s^2 }
pendulums:
  - { pivotX: 0 cm, angle: -30 deg }
  - { pivotX: 4 cm }

# events:
#   - { time: 2 s, push: { pendulum: 1, angularVelocity: 90 deg/s } }

# \`pendulum run\` exits 1 unless these hold. Change them with the scenario, or delete them.
expect:
  # After a quarter of the exact period, and then after every half: the bobs swap their motion.
  firstCollisionTime: { value: 0.3607995 s, tolerance: 0.001 ms }
  collisionCount: 14
`;

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a scenario to start from')
    .argument('[file]', 'a new file; JSON if it ends in .json, and "-" is standard output', 'scenario.yaml')
    .option('--json', JSON_HELP)
    .action(async (file: string, { json }: { json?: boolean }) => {
      const text = await starterFor(file, /\.jsonc?$/i.test(file) || (file === '-' && json === true));
      if (file === '-') return void process.stdout.write(text);
      if (existsSync(file)) throw badInput(`${file}: cannot write the file (it exists already; name another)`);
      await writeOutput(file, text);
      const word = shellWordFor(file.startsWith('-') ? `./${file}` : file);
      console.log(json ? JSON.stringify({ file }, null, 2) : `Wrote ${file}. Run it with: pendulum run ${word}`);
    });
}

/** cmd.exe knows only double quotes, so those are used unless a POSIX shell would act on something between them. */
function shellWordFor(path: string): string {
  if (/^[\w./-]+$/.test(path)) return path;
  return /["$`!]|\\(\\|$)/m.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`;
}

async function starterFor(file: string, isJson: boolean): Promise<string> {
  const $schema = schemaSeenFrom(dirname(resolve(file)));
  if (!isJson) return `# yaml-language-server: $schema=${$schema}\n${STARTER}`;
  const { load } = await import('js-yaml');
  return `${JSON.stringify({ $schema, ...(load(STARTER) as object) }, null, 2)}\n`;
}

/** Relative if the package is installed in this project, so that the file works in every checkout of it. */
function schemaSeenFrom(directory: string): string {
  const path = fileURLToPath(SCHEMA_URL);
  if (!path.startsWith(process.cwd() + sep) || !(directory + sep).startsWith(process.cwd() + sep))
    return SCHEMA_URL.href;
  return encodeURI(relative(directory, path).replaceAll(sep, '/'));
}
