// One cell of a table's tree, and the row in it. Bytes that make no sense give nothing, and never an error.
import type { StoredRow } from '../../sqlite/row-checksums.js';
import { PAGE_BYTES } from '../../store-files.js';
import type { TableLayout } from './file-layout.js';
import type { Pages } from './raw-pages.js';

export const POINTER_BYTES = 4;
const OVERFLOW_BYTES = PAGE_BYTES - POINTER_BYTES;
/** How much of a row stays in its own page. */
const LEAST_LOCAL_BYTES = Math.floor(((PAGE_BYTES - 12) * 32) / 255) - 23;
const MOST_LOCAL_BYTES = { keyed: Math.floor(((PAGE_BYTES - 12) * 64) / 255) - 23, byRowid: PAGE_BYTES - 35 };
/** By a value's serial type. From 12 on, it gives the length of a blob if it is even, and else of a text. */
const NUMBER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0];
const [NULL, LONG, DOUBLE, ZERO, FIRST_BLOB] = [0, 6, 7, 8, 12];

export interface Cell {
  start: number;
  end: number;
  child?: number;
  /** Absent in the upper pages of a table with rowids. */
  record?: { rowid: number; bytes: number; localStart: number; localEnd: number };
}

function varintAt(bytes: Buffer, start: number): [value: number, end: number] {
  for (let [value, at] = [0, start]; at < Math.min(bytes.length, start + 8); at++) {
    value = value * 128 + (bytes[at] & 127);
    if (bytes[at] < 128) return [value, at + 1];
  }
  return [Infinity, Infinity];
}

export function cellAt(page: Buffer, start: number, isLeaf: boolean, { isKeyed }: TableLayout): Cell | undefined {
  if (start + POINTER_BYTES > PAGE_BYTES) return undefined;
  const child = isLeaf ? undefined : page.readUInt32BE(start);
  const [bytes, afterSize] = varintAt(page, isLeaf ? start : start + POINTER_BYTES);
  if (!isLeaf && !isKeyed) return afterSize > PAGE_BYTES ? undefined : { start, end: afterSize, child };
  const [rowid, localStart] = isKeyed ? [0, afterSize] : varintAt(page, afterSize);
  const most = MOST_LOCAL_BYTES[isKeyed ? 'keyed' : 'byRowid'];
  const fitting = LEAST_LOCAL_BYTES + ((bytes - LEAST_LOCAL_BYTES) % OVERFLOW_BYTES);
  const localEnd = localStart + (bytes <= most ? bytes : fitting <= most ? fitting : LEAST_LOCAL_BYTES);
  const end = bytes <= most ? localEnd : localEnd + POINTER_BYTES;
  return end > PAGE_BYTES ? undefined : { start, end, child, record: { rowid, bytes, localStart, localEnd } };
}

/** With its sum, if it has one. */
export function rowIn(page: Buffer, { record }: Cell, table: TableLayout, pages: Pages): StoredRow | undefined {
  if (!record || record.bytes > pages.count * PAGE_BYTES) return undefined;
  const pieces = [page.subarray(record.localStart, record.localEnd)];
  let pointer = page.subarray(record.localEnd);
  for (let left = record.bytes - pieces[0].length; left > 0; left -= OVERFLOW_BYTES) {
    const next = pointer.readUInt32BE(0);
    if (next === 0 || next > pages.count) return undefined;
    pointer = pages.read(next);
    pieces.push(pointer.subarray(POINTER_BYTES));
  }
  return decoded(Buffer.concat(pieces, record.bytes), record.rowid, table);
}

function decoded(bytes: Buffer, rowid: number, { columns }: TableLayout): StoredRow | undefined {
  const [headerEnd, firstType] = varintAt(bytes, 0);
  const row: StoredRow = [];
  let [typeAt, at] = [firstType, headerEnd];
  for (const { type } of columns) {
    const [serialType, next] = varintAt(bytes, typeAt);
    const isBytes = serialType >= FIRST_BLOB;
    const end = at + (isBytes ? Math.floor((serialType - FIRST_BLOB) / 2) : NUMBER_BYTES[serialType]);
    const found = isBytes ? ['BLOB', 'TEXT'][serialType % 2] : serialType === NULL ? 'ROWID' : 'INTEGER';
    if (!(end <= bytes.length) || found !== (type === 'REAL' ? 'INTEGER' : type)) return undefined;
    const value = bytes.subarray(at, end);
    row.push(isBytes ? value : serialType === NULL ? rowid : numberIn(value, serialType));
    [typeAt, at] = [next, end];
  }
  return typeAt === headerEnd && at === bytes.length ? row : undefined;
}

function numberIn(bytes: Buffer, serialType: number): number {
  if (serialType >= ZERO) return serialType - ZERO;
  if (serialType === DOUBLE) return bytes.readDoubleBE();
  return serialType === LONG ? Number(bytes.readBigInt64BE()) : bytes.readIntBE(0, bytes.length);
}
