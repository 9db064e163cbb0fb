import { createHash, randomBytes } from 'node:crypto';
import type { TokenTable } from '../../coordinator/history/store-port.js';
import type { TokenInfo } from '../../model/access.js';
import type { Database } from './database.js';
import { addRow, wholeRows } from './rows.js';
import { OF_TOKENS } from './witness.js';

/** Lets a person, or a scanner for leaked secrets, tell what it is. */
const TOKEN_PREFIX = 'pend_';
const SECRET_BYTES = 24;

// With 192 random bits there is nothing to guess, so a fast hash needs no salt, and the timing of a look-up by that
// hash tells nothing about a token.
const sha256 = (token: string): string => createHash('sha256').update(token).digest('hex');

export class SqliteTokenTable implements TokenTable {
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly database: Database) {}

  add(info: TokenInfo): string {
    const token = TOKEN_PREFIX + randomBytes(SECRET_BYTES).toString('hex');
    const { simulation, name } = info;
    const { database } = this;
    database.commit({ name: OF_TOKENS }, () =>
      addRow(database, 'tokens', simulation, name, sha256(token), JSON.stringify(info)),
    );
    return token;
  }

  find(token: string): TokenInfo | undefined {
    return this.infos('WHERE sha256 = ?', sha256(token)).at(0);
  }

  list(simulation: string): TokenInfo[] {
    return this.infos('WHERE simulation = ? ORDER BY name', simulation);
  }

  revoke(simulation: string, name: string): void {
    const { database } = this;
    const remove = (): void => database.run('DELETE FROM tokens WHERE simulation = ? AND name = ?', simulation, name);
    database.makingRoom(() => database.commit({ name: OF_TOKENS }, remove));
    for (const listener of this.listeners) listener();
  }

  onRevoke(listener: () => void): void {
    this.listeners.push(listener);
  }

  private infos(clause: string, key: string): TokenInfo[] {
    return wholeRows(this.database, 'tokens', clause, key).map(
      ([, , , json]) => JSON.parse(json.toString()) as TokenInfo,
    );
  }
}
