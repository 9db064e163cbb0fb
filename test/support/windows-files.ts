// Imported into a process, this makes its files refuse two things that Windows refuses. It stands in for a Windows machine.
import { constants, existsSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';

const { open, rename } = files;
const refuse = (call) => Promise.reject(Object.assign(new Error(`EPERM: not permitted, ${call}`), { code: 'EPERM' }));

files.open = async (path, flags = 'r', mode) => {
  const file = await open(path, flags, mode);
  const isAppending = typeof flags === 'string' ? flags.includes('a') : flags & constants.O_APPEND;
  return isAppending ? Object.assign(file, { truncate: () => refuse('ftruncate') }) : file;
};
// As if another process held every file open.
files.rename = (from, to) => (existsSync(to) ? refuse('rename') : rename(from, to));
syncBuiltinESMExports();
