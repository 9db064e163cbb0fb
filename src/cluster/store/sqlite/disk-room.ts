// Even a deletion needs room: for its pages in the WAL, and for the file to take in what the WAL already holds. So a
// reserve is kept on the disk, and the file is never left to owe the WAL more than a part of that.
import { randomBytes } from 'node:crypto';
import { appendFileSync, statfsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { PendulumError } from '../../../core/basics/errors.js';
import { createPrivately } from '../private-files.js';
import { explainFileError, noRoom, sizeOf } from '../store-files.js';

const RESERVE_BYTES = 384 * 2 ** 10;
export const MOST_OWED_BYTES = 128 * 2 ** 10;
/** Less than this is no room to speak of. */
const LEAST_FREE_BYTES = 64 * 2 ** 10;

export class DiskRoom {
  /** As of the last check or refusal. */
  problem: string | undefined;
  private readonly reserve: string;
  private isReserveWhole = false;
  private refused: { message: string; freeBytes: number } | undefined;

  constructor(private readonly path: string) {
    this.reserve = `${path}-reserve`;
  }

  freeBytes(): number {
    const { bavail, bfree, bsize } = statfsSync(dirname(this.path));
    return (process.getuid?.() === 0 ? bfree : bavail) * bsize;
  }

  releaseReserve(): void {
    this.isReserveWhole = false;
    if (sizeOf(this.reserve)) writeFileSync(this.reserve, '');
  }

  /** Takes what there is, and returns why that is not all. */
  takeReserve(): PendulumError | undefined {
    if (this.isReserveWhole) return undefined;
    try {
      createPrivately(this.reserve);
      // Random, or a file system that compresses would set nothing aside.
      appendFileSync(this.reserve, randomBytes(Math.max(0, RESERVE_BYTES - (sizeOf(this.reserve) ?? 0))));
      this.isReserveWhole = true;
      return undefined;
    } catch (error) {
      return explainFileError(this.path, error);
    }
  }

  noteRefusal({ message }: PendulumError): void {
    this.refused = { message, freeBytes: this.freeBytes() };
    this.problem = message;
  }

  noteSuccess(): void {
    this.refused = undefined;
  }

  /** A refusal stands until a write succeeds, or the disk has gained room. */
  check(): void {
    const shortage = this.takeReserve();
    const freeBytes = this.freeBytes();
    if (this.refused && freeBytes >= this.refused.freeBytes + LEAST_FREE_BYTES) this.refused = undefined;
    this.problem = (shortage ?? this.refused ?? (freeBytes < LEAST_FREE_BYTES ? noRoom(this.path) : undefined))
      ?.message;
  }
}
