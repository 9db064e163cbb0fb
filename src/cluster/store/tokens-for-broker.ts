// The master's copy of who may connect, for the embedded broker to read while the master is away. A token is a file that
// is named by its hash, so a look-up reads one file, and a revocation needs no room on the disk.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { StoredToken } from '../coordinator/history/store-interface.js';
import type { Logger } from '../coordinator/io-interfaces.js';
import type { TokenMirror } from '../coordinator/registry/tokens.js';
import type { TokenInfo } from '../common/caller-identity.js';
import { messageOf } from '../../core/basics/errors.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../common/file-modes.js';

export class TokenFolder implements TokenMirror {
  private readonly path: string;
  private latestSync: Promise<unknown> = Promise.resolve();

  constructor(
    { home, name }: { home: string; name: string },
    private readonly logger: Logger,
  ) {
    this.path = join(home, 'tokens', name);
  }

  has(sha256: string): boolean {
    return existsSync(join(this.path, sha256));
  }

  /** A missing or torn file opens nothing. */
  find(sha256: string): TokenInfo | undefined {
    try {
      return JSON.parse(readFileSync(join(this.path, sha256), 'utf8')) as TokenInfo;
    } catch {
      return undefined;
    }
  }

  /** The store may have been replaced since the last master, or that one killed in the middle of a change. */
  replaceAll(tokens: readonly StoredToken[]): void {
    const hashes = new Set(tokens.map(({ sha256 }) => sha256));
    this.attempt(() => {
      for (const sha256 of existsSync(this.path) ? readdirSync(this.path) : [])
        if (!hashes.has(sha256)) this.remove(sha256);
    });
    for (const token of tokens) if (!this.find(token.sha256)) this.add(token);
  }

  add({ sha256, info }: StoredToken): void {
    this.attempt(() => {
      mkdirSync(this.path, { recursive: true, mode: PRIVATE_FOLDER });
      writeFileSync(join(this.path, sha256), JSON.stringify(info), { mode: PRIVATE_FILE });
      this.syncSoon(join(this.path, sha256), this.path);
    });
  }

  remove(sha256: string): void {
    this.attempt(() => {
      rmSync(join(this.path, sha256), { force: true });
      this.syncSoon(this.path);
    });
  }

  async close(): Promise<void> {
    await this.latestSync;
  }

  /** In the background and one at a time, since stops pass through this thread and their syncs through the same pool. */
  private syncSoon(...paths: string[]): void {
    for (const path of paths) {
      this.latestSync = this.latestSync
        .then(() => open(path))
        .then((file) => file.sync().finally(() => file.close()))
        // It has been revoked meanwhile, or this is Windows, which cannot open a folder.
        .catch(() => undefined);
    }
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.logger.error(`cannot keep the broker's copy of the tokens up to date: ${messageOf(error)}`);
    }
  }
}
