import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Libsql from 'libsql';
import { messageOf, PendulumError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { APPLICATION_ID, MIGRATIONS } from './schema.js';

export const IN_MEMORY = ':memory:';
const MOST_IDLE_WAL_BYTES = 8 * 2 ** 20;
/** SQLite's default. */
const PAGE_BYTES = 4096;

type Value = string | number | Buffer;

/** A SQLite file that this process alone holds, at the newest format version. Its errors say what to do. */
export class Database {
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();

  constructor(
    private readonly path: string,
    migrations = MIGRATIONS,
  ) {
    this.connection = this.explained(() => {
      if (path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true });
      return new Libsql(path);
    });
    // The lock is then held until the process ends, however it ends.
    this.exec('PRAGMA locking_mode = EXCLUSIVE');
    if (path === IN_MEMORY) this.exec(`PRAGMA max_page_count = ${LIMITS.scratchStoreBytes / PAGE_BYTES}`);
    const version = this.checkedVersion(migrations.length);
    try {
      this.migrate(version, migrations);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  exec(sql: string): void {
    this.explained(() => this.connection.exec(sql));
  }

  run(sql: string, ...values: Value[]): void {
    this.explained(() => this.statement(sql, false).run(values));
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.explained(() => this.statement(sql, true).all(values) as Row[]);
  }

  transaction(work: () => void): void {
    this.exec('BEGIN IMMEDIATE');
    try {
      work();
      this.exec('COMMIT');
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.connection.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  /** Leaves one whole file, with no lock on it: libsql alone keeps the lock until its statements are collected. */
  close(): void {
    try {
      this.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    } finally {
      this.connection.close();
    }
  }

  damaged(cause: string): PendulumError {
    return new PendulumError(
      'INTERNAL',
      `the store ${this.path} is damaged (${cause}), and has been left as it is; restore a backup, or move it away to start afresh`,
    );
  }

  /** Only reads, so that a file that is refused stays as it is. */
  private checkedVersion(newestVersion: number): number {
    const [[version], [applicationId], [tableCount]] = [
      'PRAGMA user_version',
      'PRAGMA application_id',
      'SELECT count(*) FROM sqlite_schema',
    ].map((sql) => this.rows<[number]>(sql)[0]);
    if (applicationId !== APPLICATION_ID && tableCount > 0) throw this.damaged("it is another program's database");
    if (version > newestVersion) {
      const message = `the store ${this.path} has format version ${version}, from a newer release; this one reads up to ${newestVersion}`;
      throw new PendulumError('FAILED_PRECONDITION', `${message}, and has left it as it is`);
    }
    const [[verdict]] = this.rows<[string]>('PRAGMA quick_check(1)');
    if (verdict !== 'ok') throw this.damaged(verdict.replaceAll('\n', ' '));
    return version;
  }

  private migrate(version: number, migrations: readonly string[]): void {
    this.exec(
      `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = ${MOST_IDLE_WAL_BYTES}`,
    );
    this.transaction(() => {
      if (version === migrations.length) return;
      for (const sql of migrations.slice(version)) this.exec(sql);
      this.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
    });
  }

  private statement(sql: string, returnsRows: boolean): Libsql.Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, returnsRows ? statement.raw() : statement);
    }
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const { code = '' } = error as { code?: string };
      if (code.startsWith('SQLITE_BUSY')) {
        throw new PendulumError(
          'FAILED_PRECONDITION',
          `another master is using the store ${this.path}; give this one its own PENDULUM_HOME or PENDULUM_NAME`,
        );
      }
      if (code.startsWith('SQLITE_CORRUPT') || code === 'SQLITE_NOTADB') throw this.damaged(messageOf(error));
      if (code === 'SQLITE_FULL' && this.path === IN_MEMORY)
        throw new PendulumError(
          'RESOURCE_EXHAUSTED',
          'the simulations that are not durable have filled the memory set aside for their past; delete one',
        );
      if (code === 'SQLITE_FULL')
        throw new PendulumError('RESOURCE_EXHAUSTED', `the disk that holds the store ${this.path} is full`);
      throw new PendulumError('INTERNAL', `cannot use the store ${this.path}: ${messageOf(error)}`);
    }
  }
}
