import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expectSuccess } from './cluster-checks.js';
import { projectRoot } from './cluster.js';
import { runProgram } from './programs.js';

/** Installs examples/python under `scratch`, from a copy so that the checkout stays clean. Returns where it went. */
export async function installPythonPackage(pythonPath, scratch) {
  for (const folder of ['proto', 'examples/python'])
    cpSync(join(projectRoot, folder), join(scratch, folder), { recursive: true });
  const target = join(scratch, 'installed');
  const flags = ['--no-index', '--no-deps', '--no-build-isolation', '--disable-pip-version-check', '--target', target];
  expectSuccess(await runProgram(pythonPath, ['-m', 'pip', 'install', ...flags, join(scratch, 'examples/python')]));
  return target;
}
