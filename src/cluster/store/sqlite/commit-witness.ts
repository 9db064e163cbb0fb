// SQLite drops a missing or damaged WAL without a word. So the store counts its commits, and this file, apart from
// SQLite, has the number of each simulation's latest. A store that counts fewer has lost some.
//
// A slot is written after its commit is durable and before the caller is answered. It can thus lag, but never lead,
// and needs no fsync: it outlives a kill, and a loss of power only makes it older. Slots share nothing, so each
// simulation's may be written by another thread.
import { closeSync, constants, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { LIMITS } from '../../../core/basics/limits.js';
import { PRIVATE_FILE } from '../../common/file-modes.js';
import { sizeOf, witnessOf } from '../store-files.js';

/** It divides a disk's sector, so a slot is never written in part. */
const SLOT_BYTES = 128;
const [COMMIT_AT, SECONDS_AT, DELETED_AT, NAME_BYTES_AT, NAME_AT] = [4, 12, 20, 21, 22];
/** Two more, for the names below. */
const SLOT_COUNT = LIMITS.simulations + 2;

/** No simulation can have these names. */
export const OF_MASTER = '(master)';
export const OF_TOKENS = '(tokens)';

export interface Change {
  /** A simulation's, or one of the two above. */
  name: string;
  /** How far the simulation has got. Absent if that has not changed. */
  seconds?: number;
  isDeleted?: boolean;
}

export interface Testimony extends Required<Change> {
  commit: number;
}

/** By slot. Undefined if there is no such file. */
export function readWitness(path: string): Map<number, Testimony> | undefined {
  if (sizeOf(witnessOf(path)) === undefined) return undefined;
  const bytes = readFileSync(witnessOf(path));
  const testimonies = new Map<number, Testimony>();
  for (let index = 0; (index + 1) * SLOT_BYTES <= bytes.length; index++) {
    const slot = bytes.subarray(index * SLOT_BYTES, (index + 1) * SLOT_BYTES);
    if (slot.readUInt32LE() !== crc32(slot.subarray(COMMIT_AT))) continue;
    testimonies.set(index, {
      commit: slot.readDoubleLE(COMMIT_AT),
      seconds: slot.readDoubleLE(SECONDS_AT),
      isDeleted: slot[DELETED_AT] === 1,
      name: slot.toString('utf8', NAME_AT, NAME_AT + slot[NAME_BYTES_AT]),
    });
  }
  return testimonies;
}

export class Witness {
  private readonly descriptor: number;
  private readonly slots = new Map<string, Testimony & { index: number }>();

  /** Takes all the room that it will ever need. */
  constructor(path: string, kept: Map<number, Testimony> | undefined) {
    this.descriptor = openSync(witnessOf(path), constants.O_RDWR | constants.O_CREAT, PRIVATE_FILE);
    for (const [index, testimony] of kept ?? []) this.slots.set(testimony.name, { ...testimony, index });
    const endBytes = SLOT_COUNT * SLOT_BYTES;
    for (let at = kept ? (sizeOf(witnessOf(path)) ?? 0) : 0; at < endBytes;)
      at += writeSync(this.descriptor, Buffer.alloc(endBytes - at), 0, endBytes - at, at);
    this.sync();
  }

  note(commit: number, { name, seconds, isDeleted = false }: Change): void {
    const earlier = this.slots.get(name);
    const index = earlier?.index ?? this.freeIndex();
    const testimony = { name, commit, isDeleted, seconds: seconds ?? earlier?.seconds ?? 0, index };
    this.slots.set(name, testimony);
    const slot = Buffer.alloc(SLOT_BYTES);
    slot.writeDoubleLE(commit, COMMIT_AT);
    slot.writeDoubleLE(testimony.seconds, SECONDS_AT);
    slot[DELETED_AT] = Number(isDeleted);
    slot[NAME_BYTES_AT] = slot.write(name, NAME_AT);
    slot.writeUInt32LE(crc32(slot.subarray(COMMIT_AT)));
    writeSync(this.descriptor, slot, 0, SLOT_BYTES, index * SLOT_BYTES);
  }

  sync(): void {
    fsyncSync(this.descriptor);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private freeIndex(): number {
    const slots = [...this.slots.values()];
    const gone = slots.length >= SLOT_COUNT && slots.find(({ isDeleted }) => isDeleted);
    if (gone) {
      this.slots.delete(gone.name);
      return gone.index;
    }
    const taken = new Set(slots.map(({ index }) => index));
    let index = 0;
    while (taken.has(index)) index++;
    return index;
  }
}
