// The journal has most of a store's rows, and fetching them one by one would take most of a start.
import { crc32 } from 'node:zlib';
import type { Connection } from '../sqlite/connection.js';

const ROWS_AT_ONCE = 4096;
const NEWLINE = 10;

// Each line has the very bytes that `sumOf` goes through. JSON has no newline of its own.
const SQL = `SELECT max(serial), CAST(group_concat(sum, ' ') AS BLOB),
    CAST(group_concat(simulation || ' ' || serial || '  ' || tick || ' ' || json || char(10), '') AS BLOB)
  FROM (SELECT * FROM journal WHERE simulation = ? AND serial > ? ORDER BY serial LIMIT ${ROWS_AT_ONCE})
  WHERE typeof(json) = 'text' AND typeof(serial) = 'integer' AND typeof(tick) = 'integer' AND typeof(sum) = 'integer'
  HAVING count(*) > 0`;

/** True only if every row belongs to one of the simulations, and fits its sum. */
export function isJournalWhole(connection: Connection, simulations: string[]): boolean {
  let wholeCount = 0;
  for (const simulation of simulations) {
    for (let serial = -1; ;) {
      const batch = connection.rows<[number, Buffer, Buffer]>(SQL, simulation, serial).at(0);
      if (!batch) break;
      const [lastSerial, sums, lines] = batch;
      let start = 0;
      for (const sum of sums.toString().split(' ')) {
        const end = lines.indexOf(NEWLINE, start);
        if (end < 0 || crc32(lines.subarray(start, end)) !== Number(sum)) return false;
        start = end + 1;
        wholeCount++;
      }
      serial = lastSerial;
    }
  }
  return wholeCount === connection.numberOf('SELECT count(*) FROM journal');
}
