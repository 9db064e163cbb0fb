import { closeSync, openSync, readSync } from 'node:fs';
import { refusal } from '../../../core/basics/errors.js';
import { Connection } from './connection.js';
import type { Database } from './database.js';
import { DiskRoom, MOST_OWED_BYTES } from './disk-room.js';
import { commitCountOf, inspectStore, type Inspection } from '../recovery/integrity-check.js';
import { lockStore } from './lock.js';
import { putRow } from './row-checksums.js';
import { migrate, MIGRATIONS } from './schema.js';
import {
  explainFileError,
  isShortage,
  JOURNAL_MODE_OFFSET,
  noRoom,
  PAGE_BYTES,
  sizeOf,
  unlessShort,
  walOf,
} from '../store-files.js';
import { OF_MASTER, Witness, type Change } from './commit-witness.js';

const MOST_IDLE_WAL_BYTES = 8 * 2 ** 20;
/** SQLite's default. */
const FOLD_AFTER_PAGES = 1000;
const BACKUP_PIECE_BYTES = 2 ** 20;
/** A backup whose reader stalls must not let the WAL grow without end. */
const MOST_WAL_BYTES_IN_BACKUP = 2 ** 30;
/** Each dirties a few more, and all must fit the reserve. */
const PAGES_MOVED_WHEN_FULL = 8;
const INCREMENTAL = 2;

/** A store on disk, which this process alone holds. To fold is to move the WAL's pages into the file. */
export class FileDatabase extends Connection implements Database {
  readonly damage: Map<string, string>;
  private readonly room: DiskRoom;
  private isInWalMode = false;
  private isMakingRoom = false;
  /** Stands for the backup that is reading the file. Nothing is folded meanwhile. */
  private reader: object | undefined;
  /** Open until the store closes, since closing it would drop SQLite's locks. */
  private backupDescriptor: number | undefined;

  /** A store that is refused stays as it is. */
  static open(path: string, migrations = MIGRATIONS): FileDatabase {
    const unlock = lockStore(path);
    let database: FileDatabase | undefined;
    try {
      const found = inspectStore(path, migrations.length);
      database = new FileDatabase(path, found, new Witness(path, found.witness), unlock);
      database.start(found, migrations);
      return database;
    } catch (error) {
      if (database) database.close();
      else unlock();
      throw explainFileError(path, error);
    }
  }

  private constructor(
    path: string,
    found: Inspection,
    private readonly witness: Witness,
    private readonly unlock: () => void,
  ) {
    super(path);
    this.damage = found.damage;
    this.room = new DiskRoom(path);
  }

  commit(change: Change, work: () => void): void {
    try {
      try {
        this.commitOnce(change, work);
      } catch (error) {
        if (!isShortage(error)) throw error;
        // The room may all be taken by the WAL.
        this.emptyWal();
        if (this.isMakingRoom) this.room.releaseReserve();
        this.commitOnce(change, work);
      }
    } catch (error) {
      if (isShortage(error)) this.room.noteRefusal(error);
      throw error;
    }
  }

  makingRoom(work: () => void): void {
    const wasMakingRoom = this.isMakingRoom;
    this.isMakingRoom = true;
    try {
      work();
    } finally {
      this.isMakingRoom = wasMakingRoom;
      if (!wasMakingRoom) this.checkRoom();
    }
  }

  shrink(): void {
    if (this.numberOf('PRAGMA auto_vacuum') !== INCREMENTAL) return;
    const freePageCount = (): number => this.numberOf('PRAGMA freelist_count');
    const giveBack = (pageCount: number): void =>
      this.commit({ name: OF_MASTER }, () => {
        // libsql takes only the first step of this statement, which is one page.
        for (let page = 0; page < pageCount; page++) this.exec('PRAGMA incremental_vacuum(1)');
      });
    if (freePageCount() === 0) return;
    if (!unlessShort(() => giveBack(freePageCount()))) while (freePageCount() > 0) giveBack(PAGES_MOVED_WHEN_FULL);
    if (!this.reader) this.emptyWal();
  }

  problem(): string | undefined {
    return this.room.problem;
  }

  checkRoom(): void {
    this.room.check();
    if (this.room.problem === undefined || !sizeOf(walOf(this.path))) return;
    // The store's own WAL may be what fills the disk.
    unlessShort(() => this.emptyWal());
    this.room.check();
  }

  /** The file as it is now, marked as standing alone. Commits go on meanwhile, into the WAL. */
  *backup(): Iterable<Uint8Array, undefined> {
    this.emptyWal();
    const reader = {};
    this.setReader(reader);
    const descriptor = (this.backupDescriptor ??= openSync(this.path, 'r'));
    try {
      for (let offset = 0, fileBytes = this.fileBytes(); offset < fileBytes;) {
        if (this.reader !== reader)
          throw refusal('the backup was given up for a newer one, for want of room, or at a shutdown; try again');
        const piece = Buffer.alloc(Math.min(BACKUP_PIECE_BYTES, fileBytes - offset));
        if (readSync(descriptor, piece, 0, piece.length, offset) < piece.length)
          throw refusal(`the store ${this.path} was cut short during the backup`);
        if (offset === 0) piece.fill(1, JOURNAL_MODE_OFFSET, JOURNAL_MODE_OFFSET + 2);
        offset += piece.length;
        yield piece;
      }
    } finally {
      if (this.reader === reader) this.setReader(undefined);
    }
  }

  /** Leaves one whole file with no lock on it, if there is room for that, and otherwise its WAL too. */
  override close(): void {
    this.reader = undefined;
    try {
      unlessShort(() => this.withReserveIfNeeded('PRAGMA journal_mode = DELETE'));
      this.exec('PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    } finally {
      super.close();
      if (this.backupDescriptor !== undefined) closeSync(this.backupDescriptor);
      this.witness.close();
      this.unlock();
    }
  }

  private start({ version, seconds }: Inspection, migrations: typeof MIGRATIONS): void {
    // On macOS, an fsync alone leaves the data in the drive's cache.
    this.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
      PRAGMA journal_size_limit = ${MOST_IDLE_WAL_BYTES}; PRAGMA temp_store = FILE`);
    const begin = (): void => {
      this.commit({ name: OF_MASTER }, () => migrate(this, version, migrations));
      const commit = commitCountOf(this);
      for (const [name, reachedSeconds] of seconds) this.witness.note(commit, { name, seconds: reachedSeconds });
      this.witness.sync();
      // Only a file that is built this way can shrink.
      if (this.numberOf('PRAGMA auto_vacuum') !== INCREMENTAL)
        unlessShort(() => this.exec('PRAGMA auto_vacuum = INCREMENTAL; VACUUM'));
    };
    // With no room at all it can still be read, unless it needs migrating.
    this.makingRoom(version === migrations.length ? () => unlessShort(begin) : begin);
  }

  private commitOnce(change: Change, work: () => void): void {
    const shortage = this.isMakingRoom ? undefined : this.room.takeReserve();
    if (shortage) throw shortage;
    if (!this.isInWalMode) this.exec('PRAGMA journal_mode = WAL');
    this.isInWalMode = true;
    let [commit, owedBytes] = [0, 0];
    this.transaction(() => {
      work();
      commit = commitCountOf(this) + 1;
      putRow(this, 'commits', 0, commit);
      owedBytes = this.numberOf('PRAGMA page_count') * PAGE_BYTES - this.fileBytes();
      // New pages need room twice: in the WAL, and then in the file.
      if (owedBytes > MOST_OWED_BYTES && !this.isMakingRoom && this.room.freeBytes() < 2 * owedBytes)
        throw noRoom(this.path);
    });
    this.afterCommit(commit, change, owedBytes);
  }

  /** The commit stands whatever fails here, so its caller must not be told otherwise. */
  private afterCommit(commit: number, change: Change, owedBytes: number): void {
    try {
      this.room.noteSuccess();
      this.witness.note(commit, change);
      if (this.reader && (sizeOf(walOf(this.path)) ?? 0) > MOST_WAL_BYTES_IN_BACKUP) this.setReader(undefined);
      if (!this.reader && owedBytes > MOST_OWED_BYTES) this.exec('PRAGMA wal_checkpoint(PASSIVE)');
    } catch (error) {
      this.room.noteRefusal(explainFileError(this.path, error));
    }
  }

  private emptyWal(): void {
    this.setReader(undefined);
    this.withReserveIfNeeded('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  private withReserveIfNeeded(sql: string): void {
    if (unlessShort(() => this.exec(sql))) return;
    this.room.releaseReserve();
    try {
      this.exec(sql);
    } finally {
      this.room.takeReserve();
    }
  }

  private fileBytes(): number {
    return sizeOf(this.path) ?? 0;
  }

  private setReader(reader: object | undefined): void {
    this.reader = reader;
    this.exec(`PRAGMA wal_autocheckpoint = ${reader ? 0 : FOLD_AFTER_PAGES}`);
  }
}
