// The folder of a class set. Nothing in it is ever replaced, since students may have been given the earlier set.
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { badInput, messageOf } from '../../core/basics/errors.js';
import type { CsvFile } from '../../lab/class-sets/class-set.js';
import { isOfAClassSet } from '../../lab/class-sets/file-names.js';
import { failingToWrite } from '../output/file-or-stdout.js';

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return [];
    throw badInput(`--out ${folder}: ${code === 'ENOTDIR' ? 'a file is in the way; name a folder' : messageOf(error)}`);
  }
}

export function requireNoEarlierSet(folder: string): void {
  const earlier = namesIn(folder).find(isOfAClassSet);
  if (earlier !== undefined)
    throw badInput(
      `${folder} already has ${earlier}, of an earlier set; give --out another folder, or remove that set`,
    );
}

/** The deepest first. */
const missingFoldersOf = (folder: string): string[] =>
  existsSync(folder) || folder === dirname(folder) ? [] : [folder, ...missingFoldersOf(dirname(folder))];

/** It never yields, so a signal that the command listens for cannot come in the middle. */
export function writeAllOrNone(folder: string, files: readonly CsvFile[]): void {
  requireNoEarlierSet(folder);
  const newFolders = missingFoldersOf(resolve(folder));
  const newPaths: string[] = [];
  let path = join(folder, files[0].name);
  try {
    mkdirSync(folder, { recursive: true });
    for (const { name, content } of files) {
      path = join(folder, name);
      const descriptor = openSync(path, 'wx');
      newPaths.push(path);
      try {
        writeFileSync(descriptor, content);
      } finally {
        closeSync(descriptor);
      }
    }
  } catch (error) {
    for (const each of newPaths) rmSync(each);
    for (const each of newFolders) if (existsSync(each) && namesIn(each).length === 0) rmdirSync(each);
    failingToWrite(path, 'UNAVAILABLE')(error);
  }
}
