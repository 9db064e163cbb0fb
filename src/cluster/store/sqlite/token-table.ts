import { randomBytes } from 'node:crypto';
import type { StoredToken } from '../../coordinator/history/store-interface.js';
import type { TokenInfo } from '../../common/caller-identity.js';
import { hashOfToken } from '../token-hash.js';
import type { Database } from './database.js';
import { addRow, scanRows, sumOf } from './row-checksums.js';
import { OF_TOKENS } from './commit-witness.js';

/** Lets a person, or a scanner for leaked secrets, tell what it is. */
const TOKEN_PREFIX = 'pend_';
const SECRET_BYTES = 24;

export class SqliteTokenTable {
  constructor(private readonly database: Database) {}

  /** Returns the secret, which nothing can tell again. */
  add(info: TokenInfo): { token: string; sha256: string } {
    const token = TOKEN_PREFIX + randomBytes(SECRET_BYTES).toString('hex');
    const sha256 = hashOfToken(token);
    const { simulation, name } = info;
    const { database } = this;
    database.commit({ name: OF_TOKENS }, () =>
      addRow(database, 'tokens', simulation, name, sha256, JSON.stringify(info)),
    );
    return { token, sha256 };
  }

  /** A damaged one opens nothing. Its simulation is reported as damaged. */
  whole(): StoredToken[] {
    const tokens: StoredToken[] = [];
    scanRows(this.database, { table: 'tokens' }, (row, sum) => {
      const [, , sha256, json] = row.map(String);
      if (sumOf(row) === sum) tokens.push({ sha256, info: JSON.parse(json) as TokenInfo });
    });
    return tokens;
  }

  revoke(simulation: string, name: string): void {
    const { database } = this;
    const remove = (): void => database.run('DELETE FROM tokens WHERE simulation = ? AND name = ?', simulation, name);
    database.makingRoom(() => database.commit({ name: OF_TOKENS }, remove));
  }
}
