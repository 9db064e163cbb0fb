// A store's pages as bytes, read without SQLite. The formats are those of https://sqlite.org/fileformat2.html.
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { PAGE_BYTES, sizeOf, walOf } from '../../store-files.js';

const [WAL_HEADER_BYTES, WAL_SALTS_AT, WAL_SUMS_AT] = [32, 16, 24];
const [FRAME_HEADER_BYTES, COMMIT_AT, SALTS_AT, SUMS_AT] = [24, 4, 8, 16];
const FRAME_BYTES = FRAME_HEADER_BYTES + PAGE_BYTES;

export interface Pages {
  count: number;
  /** From 1. What is missing reads as zeros. */
  read(number: number): Buffer;
}

export interface Readings {
  fileAlone: Pages;
  /** With the WAL's commits up to the first damaged frame, where SQLite stops. */
  upToDamage: Pages;
  /** With those after it too, up to any further damage. That frame's rows are left to their own sums. */
  pastDamage: Pages;
}

type ReadBytes = (position: number, count: number) => Buffer;

export function withReadings<Result>(path: string, use: (readings: Readings) => Result): Result {
  return withBytesOf(path, (readFile) =>
    withBytesOf(walOf(path), (readWal) => {
      const filePageCount = Math.ceil((sizeOf(path) ?? 0) / PAGE_BYTES);
      const pagesWith = (frames: Frame[]): Pages => {
        const committed = frames.slice(0, frames.findLastIndex(({ isCommit }) => isCommit) + 1);
        const positions = new Map(committed.map(({ page, position }) => [page, position + FRAME_HEADER_BYTES]));
        return {
          count: filePageCount + positions.size,
          read(number) {
            const position = positions.get(number);
            if (position !== undefined) return readWal(position, PAGE_BYTES);
            return number < 1 ? Buffer.alloc(PAGE_BYTES) : readFile((number - 1) * PAGE_BYTES, PAGE_BYTES);
          },
        };
      };
      const { frames, wholeCount } = framesIn(readWal, sizeOf(walOf(path)) ?? 0, filePageCount);
      const [fileAlone, upToDamage, pastDamage] = [[], frames.slice(0, wholeCount), frames].map(pagesWith);
      return use({ fileAlone, upToDamage, pastDamage });
    }),
  );
}

function withBytesOf<Result>(file: string, use: (read: ReadBytes) => Result): Result {
  const descriptor = existsSync(file) ? openSync(file, 'r') : undefined;
  try {
    return use((position, count) => {
      const bytes = Buffer.alloc(count);
      if (descriptor !== undefined) readSync(descriptor, bytes, 0, count, position);
      return bytes;
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

interface Frame {
  position: number;
  page: number;
  isCommit: boolean;
}

/** A frame's checksum goes on from the one stored before it, so a flipped bit fails one frame, or two in a row. */
function framesIn(read: ReadBytes, walBytes: number, filePageCount: number): { frames: Frame[]; wholeCount: number } {
  const header = read(0, WAL_HEADER_BYTES);
  const frames: Frame[] = [];
  let sumsBefore = header.subarray(WAL_SUMS_AT);
  let firstDamaged: number | undefined;
  let highestPage = filePageCount;
  for (let position = WAL_HEADER_BYTES; position + FRAME_BYTES <= walBytes; position += FRAME_BYTES) {
    const frame = read(position, FRAME_BYTES);
    // What is left of an earlier WAL differs in both salts.
    if ([0, 4].every((at) => frame.readUInt32BE(SALTS_AT + at) !== header.readUInt32BE(WAL_SALTS_AT + at))) break;
    if (!fitsSums(frame, sumsBefore)) {
      firstDamaged ??= frames.length;
      if (frames.length > firstDamaged + 1 || mayBeOfOtherPage(frame, sumsBefore, highestPage)) break;
    }
    const page = frame.readUInt32BE(0);
    highestPage = Math.max(highestPage, page);
    frames.push({ position, page, isCommit: frame.readUInt32BE(COMMIT_AT) > 0 });
    sumsBefore = frame.subarray(SUMS_AT, FRAME_HEADER_BYTES);
  }
  return { frames, wholeCount: firstDamaged ?? frames.length };
}

/** An older version of its real page would then be read, whose rows fit their sums. */
function mayBeOfOtherPage(frame: Buffer, sumsBefore: Buffer, highestPage: number): boolean {
  const other = Buffer.from(frame);
  for (let bit = 0; bit < 32; bit++) {
    const page = (frame.readUInt32BE(0) ^ (1 << bit)) >>> 0;
    other.writeUInt32BE(page);
    // A file grows page by page, but skips those of its pointer map.
    if (page >= 1 && page <= highestPage + 2 && fitsSums(other, sumsBefore)) return true;
  }
  return false;
}

/** In either byte order, since the header's word for it may be what is damaged. */
function fitsSums(frame: Buffer, sumsBefore: Buffer): boolean {
  const words = new DataView(frame.buffer, frame.byteOffset, frame.length);
  return [true, false].some((isLittleEndian) => {
    let [first, second] = [sumsBefore.readInt32BE(0), sumsBefore.readInt32BE(4)];
    for (let at = 0; at < FRAME_BYTES; at = at === 0 ? FRAME_HEADER_BYTES : at + 8) {
      first = (first + words.getInt32(at, isLittleEndian) + second) | 0;
      second = (second + words.getInt32(at + 4, isLittleEndian) + first) | 0;
    }
    return first === frame.readInt32BE(SUMS_AT) && second === frame.readInt32BE(SUMS_AT + 4);
  });
}
