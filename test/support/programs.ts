import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Debian puts mosquitto in /usr/sbin, which is not on an ordinary user's PATH. */
export function findProgram(name) {
  const directories = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/usr/local/sbin'];
  return directories.map((directory) => join(directory, name)).find((path) => existsSync(path));
}

/** The program's path. Where it is missing, skips the test or suite and says why. */
export function requireProgram(mochaContext, name) {
  const path = findProgram(name);
  if (path) return path;
  console.log(`      skipped, because ${name} is not installed:`);
  return mochaContext.skip();
}

/** Resolves with `{ code, stdout, stderr }`, whatever the exit code. */
export function runProgram(path, args, options = {}) {
  return new Promise((resolve) => {
    execFile(path, args, { maxBuffer: 2 ** 26, ...options }, (error, stdout, stderr) => {
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    });
  });
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
