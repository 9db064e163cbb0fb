import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const namesUnder = (folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

/** The files and folders under this one whose modes give other users anything. */
export const openToOthersIn = (folder) =>
  namesUnder(folder).filter((name) => statSync(join(folder, name)).mode & 0o077);

/** As the usual umask leaves them. */
export function openToOthers(paths) {
  for (const path of paths) chmodSync(path, statSync(path).isDirectory() ? 0o755 : 0o644);
}
