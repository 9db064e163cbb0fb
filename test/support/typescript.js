// Lets Node run the tests and src/ as they stand. tsx would do, but it names every function as it is made and turns what
// mocha requires into CommonJS, and both slow the code under test.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire, register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

// Node loads this file again in the thread of its hooks.
if (isMainThread) {
  register(import.meta.url);
  process.setSourceMapsEnabled(true);
  // Mocha tries require() first, which passes by the hooks, and then import().
  createRequire(import.meta.url).extensions['.ts'] = (_, path) => {
    throw new Error(`${path} could not be imported`);
  };
}

export function resolve(specifier, context, next) {
  const isOwn = specifier.startsWith('.') && context.parentURL?.endsWith('.ts');
  const asSource = specifier.replace(/\.js$/, '.ts');
  return next(isOwn && existsSync(new URL(asSource, context.parentURL)) ? asSource : specifier, context);
}

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const { transform } = await import('esbuild');
  const options = { loader: 'ts', target: 'es2023', sourcefile: url, sourcemap: 'inline', sourcesContent: false };
  const { code } = await transform(await readFile(new URL(url), 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
