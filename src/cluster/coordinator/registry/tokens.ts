import type { TokenInfo } from '../../common/caller-identity.js';
import type { StoreAdmin, StoredToken } from '../history/store-interface.js';

/** Hears of each change before its caller is answered. */
export interface TokenMirror {
  replaceAll(tokens: readonly StoredToken[]): void;
  add(token: StoredToken): void;
  remove(sha256: string): void;
}

/** Every simulation's tokens, in memory, so that letting a call in never waits for the store. It has only their hashes. */
export class Tokens {
  private readonly byHash = new Map<string, TokenInfo>();
  /** By simulation and name. One that is being added has no hash yet. */
  private readonly hashes = new Map<string, Map<string, string | undefined>>();
  private readonly revokeListeners: (() => void)[] = [];
  private mirror: TokenMirror | undefined;

  constructor(stored: readonly StoredToken[]) {
    for (const token of stored) this.keep(token);
  }

  find(sha256: string): TokenInfo | undefined {
    return this.byHash.get(sha256);
  }

  namesOf(simulation: string): string[] {
    return [...(this.hashes.get(simulation)?.keys() ?? [])];
  }

  /** By name. */
  list(simulation: string): TokenInfo[] {
    const infos = [...(this.hashes.get(simulation)?.values() ?? [])].flatMap((hash) => this.find(hash ?? '') ?? []);
    return infos.sort((p, q) => (p.name < q.name ? -1 : 1));
  }

  /** Resolves to the secret, which nothing can tell again. */
  async add(store: StoreAdmin, info: TokenInfo): Promise<string> {
    const names = this.hashesOf(info.simulation).set(info.name, undefined);
    try {
      const { token, sha256 } = await store.addToken(info);
      this.keep({ sha256, info });
      return token;
    } catch (error) {
      names.delete(info.name);
      throw error;
    }
  }

  async revoke(store: StoreAdmin, simulation: string, name: string): Promise<void> {
    await store.revokeToken(simulation, name);
    this.drop(simulation, name);
    for (const listener of this.revokeListeners) listener();
  }

  /** The store has dropped them with the simulation. */
  forget(simulation: string): void {
    for (const name of this.namesOf(simulation)) this.drop(simulation, name);
    this.hashes.delete(simulation);
  }

  onRevoke(listener: () => void): void {
    this.revokeListeners.push(listener);
  }

  mirrorTo(mirror: TokenMirror): void {
    this.mirror = mirror;
    mirror.replaceAll([...this.byHash].map(([sha256, info]) => ({ sha256, info })));
  }

  private keep({ sha256, info }: StoredToken): void {
    this.byHash.set(sha256, info);
    this.hashesOf(info.simulation).set(info.name, sha256);
    this.mirror?.add({ sha256, info });
  }

  private drop(simulation: string, name: string): void {
    const names = this.hashesOf(simulation);
    const sha256 = names.get(name);
    names.delete(name);
    if (sha256 === undefined) return;
    this.byHash.delete(sha256);
    this.mirror?.remove(sha256);
  }

  private hashesOf(simulation: string): Map<string, string | undefined> {
    const names = this.hashes.get(simulation) ?? new Map<string, string | undefined>();
    this.hashes.set(simulation, names);
    return names;
  }
}
