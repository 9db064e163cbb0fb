// Every row ends in a CRC-32 of its other columns, since SQLite checks only the structure around the values.
import { crc32 } from 'node:zlib';
import type { Connection, Value } from './connection.js';
import { damagedStore } from '../store-files.js';

export const COLUMNS = {
  master: ['id', 'epoch'],
  commits: ['id', 'count'],
  deleted: ['simulation'],
  heads: ['simulation', 'json'],
  journal: ['simulation', 'serial', 'tick', 'json'],
  checkpoints: ['simulation', 'serial', 'lineage', 'tick', 'thirds', 'bytes', 'gzip'],
  collisions: ['simulation', 'last', 'first', 'obstacles', 'gzip'],
  receipts: ['simulation', 'request_id', 'place', 'json'],
  stops: ['simulation', 'place', 'json'],
  saved: ['simulation', 'name', 'json', 'gzip'],
  tokens: ['simulation', 'name', 'sha256', 'json'],
} satisfies Record<string, string[]>;

export type Table = keyof typeof COLUMNS;

/** Texts are read as bytes, since damage can leave them invalid, which libsql cannot bear. */
export type StoredRow = (number | Buffer)[];

const TEXT_COLUMNS = new Set(['simulation', 'json', 'obstacles', 'request_id', 'name', 'sha256']);

export function sumOf(values: readonly Value[]): number {
  let sum = 0;
  for (const value of values) sum = crc32(typeof value === 'number' ? ` ${value} ` : value, sum);
  return sum;
}

/** A value whose type has been damaged reads as -1, which fails the sum. */
function readingOf(column: string): string {
  if (column === 'gzip') return `iif(typeof(gzip) = 'blob', gzip, -1)`;
  if (TEXT_COLUMNS.has(column)) return `iif(typeof(${column}) = 'text', CAST(${column} AS BLOB), -1)`;
  return `iif(typeof(${column}) IN ('integer', 'real'), ${column}, -1)`;
}

const READINGS = Object.fromEntries(
  Object.entries(COLUMNS).map(([table, columns]) => [table, columns.map(readingOf).join()]),
);

export function addRow(connection: Connection, table: Table, ...values: Value[]): void {
  connection.run(`INSERT INTO ${table} VALUES (${'?, '.repeat(values.length)}?)`, ...values, sumOf(values));
}

/** The same, in place of any row with that key. */
export function putRow(connection: Connection, table: Table, ...values: Value[]): void {
  connection.run(`REPLACE INTO ${table} VALUES (${'?, '.repeat(values.length)}?)`, ...values, sumOf(values));
}

/** As `putRow` takes them. */
export function valuesOf(table: Table, row: StoredRow): Value[] {
  return row.map((value, index) => (TEXT_COLUMNS.has(COLUMNS[table][index]) ? value.toString() : value));
}

/** `clause` is what follows the table's name. Format 1 has no sums, so there each row is given the one that fits it. */
export function scanRows(
  connection: Connection,
  {
    table,
    clause = '',
    keys = [],
    hasSums = true,
  }: { table: Table; clause?: string; keys?: Value[]; hasSums?: boolean },
  visit: (row: StoredRow, storedSum: number) => void,
): void {
  const sql = `SELECT ${READINGS[table]}, ${hasSums ? readingOf('sum') : 0} FROM ${table} ${clause}`;
  connection.forEachRow(sql, keys, (row) => {
    const storedSum = row.pop() as number;
    visit(row as StoredRow, hasSums ? storedSum : sumOf(row as StoredRow));
  });
}

/** libsql fetches a hundred rows at once, whatever their size, and one row of collisions may have 8 MB. */
const SCANNED_BYTES_AT_ONCE = 2 ** 20;

/** All of a table's rows, with few of them in memory at a time. */
export function scanTable(connection: Connection, table: Table, visit: Parameters<typeof scanRows>[2]): void {
  if (!COLUMNS[table].includes('gzip')) {
    scanRows(connection, { table }, visit);
    return;
  }
  let [afterId, bytes] = [Number.MIN_SAFE_INTEGER, 0];
  const scanUpTo = (id: number): void => {
    scanRows(connection, { table, clause: 'WHERE rowid > ? AND rowid <= ?', keys: [afterId, id] }, visit);
    [afterId, bytes] = [id, 0];
  };
  connection.forEachRow(`SELECT rowid, length(gzip) FROM ${table} ORDER BY rowid`, [], (row) => {
    const [id, rowBytes] = row as [number, number];
    if ((bytes += rowBytes) >= SCANNED_BYTES_AT_ONCE) scanUpTo(id);
  });
  scanUpTo(Number.MAX_SAFE_INTEGER);
}

/** Throws unless every one is whole. */
export function wholeRows<Row extends StoredRow>(
  connection: Connection,
  table: Table,
  clause = '',
  ...keys: Value[]
): Row[] {
  const rows: Row[] = [];
  const sums: number[] = [];
  scanRows(connection, { table, clause, keys }, (row, storedSum) => {
    rows.push(row as Row);
    sums.push(storedSum);
  });
  if (rows.every((row, index) => sumOf(row) === sums[index])) return rows;
  throw damagedStore(connection.path, `a row of its table "${table}" fails its checksum`);
}
