// Notes that must be written when the disk is full, and before a stop goes out. SQLite can do neither: its log grows, and
// a commit waits for the disk. Here each note has a slot of one sector in a file that is kept some slots ahead, so a
// write is one overwrite in place. It outlasts the process at once, and a loss of power soon after.
import { closeSync, constants, fdatasync, mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import type { Logger } from '../coordinator/io-interfaces.js';
import type { NoteTable } from '../interlock/stop-note-table.js';
import { messageOf } from '../../core/basics/errors.js';
import { PRIVATE_FOLDER } from '../common/file-modes.js';
import { createPrivately } from './private-files.js';

const SLOT_BYTES = 512;
const SPARE_SLOTS = 32;
const CHECKSUM_DIGITS = 8;
/** Unless somebody asks, so that a sync does not compete with the stop that is going out. */
const SYNC_AFTER_MS = 200;

const checksumOf = (json: string): string => crc32(json).toString(16).padStart(CHECKSUM_DIGITS, '0');

/** A line of text: the checksum, then the key and the note as JSON. A free slot is blank. */
function slotOf(json = ''): Buffer {
  const line = json === '' ? '' : checksumOf(json) + json;
  if (Buffer.byteLength(line) >= SLOT_BYTES) throw new Error(`a note has more than ${SLOT_BYTES} bytes`);
  const slot = Buffer.alloc(SLOT_BYTES, ' ');
  slot.write(line);
  slot.write('\n', SLOT_BYTES - 1);
  return slot;
}

export class SlotFile<Note> implements NoteTable<Note> {
  private readonly notes = new Map<string, Note>();
  private readonly slots = new Map<string, number>();
  private readonly freeSlots: number[] = [];
  private readonly unwrittenKeys = new Set<string>();
  private slotCount = 0;
  private descriptor: number | undefined;
  private loggedProblem: string | undefined;
  private latestSync = Promise.resolve(true);
  private isSyncWaiting = false;
  /** Present while something written has yet to be synced. */
  private syncTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly path: string,
    private readonly logger: Logger,
  ) {
    this.attempt(() => {
      mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
      createPrivately(path);
      // Read first, so that a file which cannot be read is never written over.
      const bytes = readFileSync(path);
      this.descriptor = openSync(path, constants.O_RDWR);
      this.read(bytes);
    });
    this.addSpareSlots();
  }

  get size(): number {
    return this.notes.size;
  }

  keys(): Iterable<string> {
    return this.notes.keys();
  }

  get(key: string): Note | undefined {
    return this.notes.get(key);
  }

  set(key: string, note: Note): void {
    this.notes.set(key, note);
    if (!this.slots.has(key)) this.addSpareSlots();
    const slot = this.slots.get(key) ?? this.freeSlots.pop();
    if (slot !== undefined) this.slots.set(key, slot);
    if (slot !== undefined && this.write(slot, JSON.stringify([key, note]))) this.unwrittenKeys.delete(key);
    else this.unwrittenKeys.add(key);
  }

  delete(key: string): void {
    const slot = this.slots.get(key);
    this.notes.delete(key);
    this.unwrittenKeys.delete(key);
    this.slots.delete(key);
    if (slot === undefined) return;
    this.write(slot);
    this.freeSlots.push(slot);
  }

  /** Resolves to whether the note, as it is now, has reached the disk itself. */
  async isSafe(key: string): Promise<boolean> {
    return !this.unwrittenKeys.has(key) && (await this.sync());
  }

  async close(): Promise<void> {
    await this.sync();
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private read(bytes: Buffer): void {
    for (; (this.slotCount + 1) * SLOT_BYTES <= bytes.length; this.slotCount++) {
      const slot = this.slotCount;
      // A loss of power can leave a slot that was just added full of NULs.
      const line = bytes.toString('utf8', slot * SLOT_BYTES, (slot + 1) * SLOT_BYTES).replace(/[\s\0]+$/, '');
      const json = line.slice(CHECKSUM_DIGITS);
      if (line.startsWith(checksumOf(json)) && json !== '') {
        const [key, note] = JSON.parse(json) as [string, Note];
        this.notes.set(key, note);
        this.slots.set(key, slot);
        continue;
      }
      this.freeSlots.push(slot);
      if (line !== '') this.logger.error(`${this.path} is damaged, so a stop may have been lost: ${line.trim()}`);
    }
  }

  private addSpareSlots(): void {
    while (this.freeSlots.length < SPARE_SLOTS && this.write(this.slotCount)) this.freeSlots.push(this.slotCount++);
  }

  private write(slot: number, json?: string): boolean {
    const { descriptor } = this;
    if (descriptor === undefined) return false;
    return this.attempt(() => {
      if (writeSync(descriptor, slotOf(json), 0, SLOT_BYTES, slot * SLOT_BYTES) < SLOT_BYTES)
        throw new Error('there is no room');
      this.syncTimer ??= setTimeout(() => void this.sync(), SYNC_AFTER_MS);
    });
  }

  /** One sync runs at a time, and the next covers all that was written meanwhile. */
  private sync(): Promise<boolean> {
    const { descriptor, syncTimer } = this;
    clearTimeout(syncTimer);
    this.syncTimer = undefined;
    if (descriptor === undefined || !syncTimer || this.isSyncWaiting) return this.latestSync;
    this.isSyncWaiting = true;
    this.latestSync = this.latestSync.then(() => {
      this.isSyncWaiting = false;
      return promisify(fdatasync)(descriptor).then(
        () => true,
        (error: unknown) => this.report(error),
      );
    });
    return this.latestSync;
  }

  private attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      return this.report(error);
    }
  }

  private report(error: unknown): false {
    const problem = messageOf(error);
    if (problem !== this.loggedProblem) this.logger.error(`cannot write to ${this.path}: ${problem}`);
    this.loggedProblem = problem;
    return false;
  }
}
