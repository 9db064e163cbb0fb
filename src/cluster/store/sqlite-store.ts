import type { Catalog, Receipt, StoreAdmin } from '../coordinator/history/store-interface.js';
import type { TokenInfo } from '../common/caller-identity.js';
import { EncodedStore } from './encode-records.js';
import { SimulationRows, type Retention } from './simulation-sql.js';
import { MemoryDatabase, type Database } from './sqlite/database.js';
import { FileDatabase } from './sqlite/file-database.js';
import { putRow, wholeRows } from './sqlite/row-checksums.js';
import { SqliteTokenTable } from './sqlite/token-table.js';
import { OF_MASTER } from './sqlite/commit-witness.js';
import { IN_MEMORY } from './store-files.js';

export function openStore(path: string, retention?: Retention): SqliteStore {
  return new SqliteStore(path === IN_MEMORY ? new MemoryDatabase() : FileDatabase.open(path), retention);
}

/** A whole store, on the thread that has its connection. */
export class SqliteStore extends EncodedStore implements StoreAdmin {
  readonly simulationRows: SimulationRows;
  readonly tokens: SqliteTokenTable;
  private readonly backups = new Map<number, Iterator<Uint8Array, undefined>>();
  private backupCount = 0;

  constructor(
    readonly database: Database,
    retention?: Retention,
  ) {
    const rows = new SimulationRows(database, retention);
    super(rows, database.path);
    this.simulationRows = rows;
    this.tokens = new SqliteTokenTable(database);
  }

  close(): void {
    this.database.close();
  }

  catalog(): Catalog {
    const names = this.database.rows<[string]>('SELECT simulation FROM heads ORDER BY simulation').flat();
    const simulations = names.map((name) => {
      const damage = this.damageOf(name);
      return { name, damage, latestBytes: damage === undefined ? this.simulationRows.latestBytes(name) : 0 };
    });
    return { epoch: this.epoch(), simulations, tokens: this.tokens.whole() };
  }

  epoch(): number {
    return wholeRows<[number, number]>(this.database, 'master').at(0)?.[1] ?? 0;
  }

  saveEpoch(epoch: number): void {
    this.database.commit({ name: OF_MASTER }, () => putRow(this.database, 'master', 0, epoch));
  }

  damageOf(simulation: string): string | undefined {
    return this.database.damage.get(simulation);
  }

  problem(): string | undefined {
    return this.database.problem();
  }

  checkRoom(): string | undefined {
    this.database.checkRoom();
    return this.problem();
  }

  methodOfReceipt(simulation: string, requestId: string): string | undefined {
    return this.simulationRows.receipt(simulation, requestId).map((json) => (JSON.parse(json) as Receipt).method)[0];
  }

  addToken(info: TokenInfo): { token: string; sha256: string } {
    return this.tokens.add(info);
  }

  revokeToken(simulation: string, name: string): void {
    this.tokens.revoke(simulation, name);
  }

  backup(): Iterable<Uint8Array, undefined> {
    return this.database.backup();
  }

  beginBackup(): number {
    this.backups.set(++this.backupCount, this.backup()[Symbol.iterator]());
    return this.backupCount;
  }

  nextBackupPiece(backupId: number): Uint8Array | undefined {
    return this.backups.get(backupId)?.next().value;
  }

  endBackup(backupId: number): void {
    this.backups.get(backupId)?.return?.();
    this.backups.delete(backupId);
  }
}
