// A file appears whole or not at all: it is written as a draft beside its place, and then renamed.
import { randomBytes } from 'node:crypto';
import { rmSync, type Stats } from 'node:fs';
import { constants, type FileHandle, open, readlink, realpath, rename, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { badInput } from '../../core/basics/errors.js';
import { cleaningUpAtSignal } from '../ending-signals.js';

/** Where /dev/stdout and a shell's `>(…)` lead. */
const DESCRIPTORS = /^\/(dev|proc\/\d+)\/fd$/;
const OWNER_ONLY = 0o600;
const PERMISSIONS = 0o777;
const COPIED_BYTES = 2 ** 20;

/** Only a file can be replaced. A stream is a pipe, a device, or a descriptor that the command was given. */
export interface Place {
  kind: 'file' | 'stream' | 'standard output';
  /** A link is followed, so that it stays one. */
  path: string;
  earlier?: Stats;
}

export async function placeOf(given: string): Promise<Place> {
  // This is also what refuses a circle of links.
  const earlier = await stat(given).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || given === '') throw error;
    return undefined;
  });
  if (earlier?.isDirectory() || given.endsWith('/') || given.endsWith(sep)) throw new Error('it is a folder');
  if (earlier && !earlier.isFile() && !earlier.isSocket()) return { kind: 'stream', path: given };
  for (let path = given; ;) {
    const folder = await realpath(dirname(path));
    path = join(folder, basename(path));
    if (DESCRIPTORS.test(folder)) return { kind: basename(path) === '1' ? 'standard output' : 'stream', path };
    const target = await readlink(path).catch(() => undefined);
    if (target === undefined) {
      // A rename would replace a file that is read-only, and on Windows fail only at the end for one that is in use.
      if (earlier?.isFile()) await (await open(path, constants.O_WRONLY)).close();
      return { kind: earlier?.isSocket() ? 'stream' : 'file', path, earlier };
    }
    path = isAbsolute(target) ? target : folder + sep + target;
  }
}

/** For what is read back or checked, and so cannot be a stream. */
export async function fileAt(path: string): Promise<Place> {
  const place = await placeOf(path);
  if (place.kind !== 'file') throw badInput(`${path} is a pipe or a device; name a file`);
  return place;
}

/** The draft is removed unless `use` has renamed it, even if a signal ends the process. */
export function withDraft<Result>({ path }: Place, use: (draft: string) => Promise<Result>): Promise<Result> {
  const draft = join(dirname(path), `.pendulum-${randomBytes(6).toString('hex')}.part`);
  const remove = (): void => rmSync(draft, { force: true });
  return cleaningUpAtSignal(remove, () => use(draft).finally(remove));
}

/** The new file has the earlier one's permissions and, where the system allows it, its group and owner. */
export function replaceFile(place: Place, fill: (file: FileHandle) => Promise<void>): Promise<void> {
  const { path, earlier } = place;
  return withDraft(place, async (draft) => {
    const file = await open(draft, 'wx', earlier && OWNER_ONLY);
    try {
      await fill(file);
      if (earlier) {
        await file.chown(-1, earlier.gid).catch(unlessForbidden);
        await file.chmod(earlier.mode & PERMISSIONS).catch(unlessForbidden);
        await file.chown(earlier.uid, -1).catch(unlessForbidden);
      }
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  });
}

/** Only root may give a file away, and some file systems have neither owners nor permissions. */
function unlessForbidden(error: unknown): void {
  if (!['EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
}

/**
 * Holds a file's content while a long run makes it. It has no name, so nothing is left however the process ends, and
 * Ctrl-C need not wait for a busy thread to clean up.
 */
export function openSpool(place: Place): Promise<FileHandle> {
  return withDraft(place, (draft) => open(draft, 'wx+', OWNER_ONLY));
}

export async function copySpool(spool: FileHandle, file: FileHandle): Promise<void> {
  const piece = Buffer.alloc(COPIED_BYTES);
  for (let position = 0; ;) {
    const { bytesRead } = await spool.read(piece, { position });
    if (bytesRead === 0) return;
    await file.writeFile(piece.subarray(0, bytesRead));
    position += bytesRead;
  }
}
