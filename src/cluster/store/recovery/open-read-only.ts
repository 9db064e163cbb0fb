// Reads a store and changes none of its bytes. An ordinary connection would fold the WAL in and delete it on closing.
import { rmSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Connection } from '../sqlite/connection.js';
import { firstBytesOf, IN_MEMORY, PAGE_BYTES, sizeOf, walOf } from '../store-files.js';

const WAL_HEADER_BYTES = 32;
/** Its lowest bit gives the byte order. */
const WAL_MAGIC = 0x377f0682;

/** SQLite ignores any other WAL, except that a read-only connection waits in vain for it to be mended. */
function hasUsableWal(path: string): boolean {
  if ((sizeOf(walOf(path)) ?? 0) <= WAL_HEADER_BYTES) return false;
  const header = firstBytesOf(walOf(path), WAL_HEADER_BYTES);
  return (header.readUInt32BE(0) & ~1) === WAL_MAGIC && header.readUInt32BE(8) === PAGE_BYTES;
}

/** The store is attached as `stored`, since only detaching makes libsql let go of a file at once. */
export function readingOnly<Result>(path: string, read: (connection: Connection) => Result, wantsWal = true): Result {
  const usesWal = wantsWal && hasUsableWal(path);
  // Given an empty file that it may not write, SQLite keeps the WAL's index in memory, and needs no room on the disk.
  const index = `${path}-shm`;
  const lendsIndex = usesWal && sizeOf(index) === undefined;
  if (lendsIndex) writeFileSync(index, '');
  const connection = new Connection(path, IN_MEMORY, true);
  try {
    const uri = `${pathToFileURL(path).href}?${usesWal ? 'mode=ro&readonly_shm=1' : 'immutable=1'}`;
    connection.run('ATTACH ? AS stored', uri);
    try {
      return read(connection);
    } finally {
      connection.exec('DETACH stored');
    }
  } finally {
    connection.close();
    if (lendsIndex) rmSync(index);
  }
}
