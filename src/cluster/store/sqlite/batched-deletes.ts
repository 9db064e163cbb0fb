// Removing rows takes as much room in the WAL as they had, which a full disk lacks. So a simulation is deleted by one
// small commit, and its rows follow in as many as it takes. The next master finishes what a kill interrupts.
import type { Database } from './database.js';
import { putRow, scanRows, sumOf, valuesOf, wholeRows, type StoredRow } from './row-checksums.js';
import { ROW_KEYS, SIMULATION_TABLES } from './schema.js';
import { unlessShort } from '../store-files.js';
import { OF_MASTER } from './commit-witness.js';

const BULKY_TABLES = SIMULATION_TABLES.filter((table) => table !== 'heads' && table !== 'tokens');
const ROWS_AT_ONCE_WHEN_FULL = 256;

export class Deletions {
  private readonly unfinished: Set<string>;

  constructor(private readonly database: Database) {
    this.unfinished = new Set(wholeRows(database, 'deleted').flat().map(String));
    for (const simulation of this.unfinished) unlessShort(() => this.finish(simulation));
  }

  /** `alongside` is written with the deletion. */
  delete(simulation: string, keepsTokens: boolean, alongside: () => void): void {
    const { database } = this;
    const keptTokens: StoredRow[] = [];
    if (keepsTokens)
      scanRows(database, { table: 'tokens', clause: 'WHERE simulation = ?', keys: [simulation] }, (row, sum) => {
        if (sumOf(row) === sum) keptTokens.push(row);
      });
    database.makingRoom(() => {
      database.commit({ name: simulation, isDeleted: true }, () => {
        database.run('DELETE FROM heads WHERE simulation = ?', simulation);
        database.run('DELETE FROM tokens WHERE simulation = ?', simulation);
        for (const row of keptTokens) putRow(database, 'tokens', ...valuesOf('tokens', row));
        putRow(database, 'deleted', simulation);
        alongside();
      });
      database.damage.delete(simulation);
      this.unfinished.add(simulation);
      unlessShort(() => this.finish(simulation));
    });
  }

  /** Must come before the name is used again. */
  finish(simulation: string): void {
    if (!this.unfinished.has(simulation)) return;
    const { database } = this;
    const removeRest = (): void =>
      database.commit({ name: OF_MASTER }, () => {
        for (const table of [...BULKY_TABLES, 'deleted'])
          database.run(`DELETE FROM ${table} WHERE simulation = ?`, simulation);
      });
    database.makingRoom(() => {
      if (!unlessShort(removeRest)) {
        for (const table of BULKY_TABLES) this.removeBitByBit(table, simulation);
        removeRest();
      }
      this.unfinished.delete(simulation);
      unlessShort(() => database.shrink());
    });
  }

  private removeBitByBit(table: (typeof BULKY_TABLES)[number], simulation: string): void {
    const { database } = this;
    const key = ROW_KEYS[table];
    const sql = `DELETE FROM ${table} WHERE simulation = ?1 AND ${key} IN
      (SELECT ${key} FROM ${table} WHERE simulation = ?1 LIMIT ?2)`;
    let rowCount = ROWS_AT_ONCE_WHEN_FULL;
    const removeSome = (): void => database.commit({ name: OF_MASTER }, () => database.run(sql, simulation, rowCount));
    while (database.rows(`SELECT 1 FROM ${table} WHERE simulation = ? LIMIT 1`, simulation).length > 0) {
      if (rowCount === 1) removeSome();
      else if (!unlessShort(removeSome)) rowCount /= 2;
    }
  }
}
