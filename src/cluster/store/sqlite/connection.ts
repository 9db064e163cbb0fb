import Libsql from 'libsql';
import { messageOf, PendulumError } from '../../../core/basics/errors.js';
import { createPrivately } from '../private-files.js';
import { damagedStore, IN_MEMORY, noRoom, shortageAt, storeInUse } from '../store-files.js';

export type Value = string | number | Buffer;

/** One SQLite connection, whose errors say what to do. */
export class Connection {
  private readonly sqlite: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();

  /** Errors speak of the store at `path`, whichever file is opened. */
  constructor(
    readonly path: string,
    file = path,
    /** While a file is being examined, SQL that does not fit it shows damage too. */
    private readonly isExamining = false,
  ) {
    this.sqlite = this.explained(() => {
      // SQLite gives the WAL the mode of its file.
      if (file !== IN_MEMORY) createPrivately(file);
      return new Libsql(file);
    });
  }

  exec(sql: string): void {
    this.explained(() => this.sqlite.exec(sql));
  }

  run(sql: string, ...values: Value[]): void {
    this.explained(() => this.statement(sql, false).run(values));
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.explained(() => this.statement(sql, true).all(values) as Row[]);
  }

  /** For more rows than memory should hold at once. */
  forEachRow(sql: string, values: Value[], visit: (row: unknown[]) => void): void {
    this.explained(() => {
      for (const row of this.statement(sql, true).iterate(values)) visit(row as unknown[]);
    });
  }

  numberOf(sql: string, ...values: Value[]): number {
    return this.rows<[number]>(sql, ...values)[0][0];
  }

  transaction(work: () => void): void {
    this.exec('BEGIN IMMEDIATE');
    try {
      work();
      this.exec('COMMIT');
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.sqlite.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  /** libsql keeps the file open, and any lock on it, until the statements are collected. */
  close(): void {
    this.sqlite.close();
  }

  private statement(sql: string, returnsRows: boolean): Libsql.Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.sqlite.prepare(sql);
      this.statements.set(sql, returnsRows ? statement.raw() : statement);
    }
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof PendulumError) throw error;
      const { path } = this;
      const { code = '' } = error as { code?: string };
      if (code.startsWith('SQLITE_BUSY')) throw storeInUse(path);
      if (
        code.startsWith('SQLITE_CORRUPT') ||
        code === 'SQLITE_NOTADB' ||
        (this.isExamining && code === 'SQLITE_ERROR')
      )
        throw damagedStore(path, messageOf(error));
      if (code === 'SQLITE_FULL' && path === IN_MEMORY)
        throw new PendulumError(
          'RESOURCE_EXHAUSTED',
          'the simulations that are not durable have filled the memory set aside for their past; delete one',
        );
      if (code === 'SQLITE_FULL') throw noRoom(path);
      const shortage = code.startsWith('SQLITE_IOERR') ? shortageAt(path) : undefined;
      throw shortage ?? new PendulumError('INTERNAL', `cannot use the store ${path}: ${messageOf(error)}`);
    }
  }
}
