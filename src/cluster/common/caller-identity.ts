// Who a caller is, and what it shows to prove that.

/** A token for one simulation, without its secret. */
export interface TokenInfo {
  simulation: string;
  name: string;
  access: 'read' | 'control';
  /** It may also make copies of the simulation, with ClaimCopy. */
  mayCopy?: boolean;
  /** ms since 1970. */
  timestamp: number;
}

/** What a caller may do. A cluster with no token gives everyone "cluster". */
export type Grant =
  { access: 'cluster'; simulation?: undefined; name?: undefined; mayCopy?: undefined } | Omit<TokenInfo, 'timestamp'>;

export const CLUSTER_GRANT: Grant = { access: 'cluster' };

export const CLUSTER_CALLER = '';

/** The same for all who use one token. */
export const callerOf = ({ access, simulation, name }: Grant): string =>
  access === 'cluster' ? CLUSTER_CALLER : `${simulation}/${name}`;

/** Of the token that comes with a copy. No user's token can have it. */
export const COPY_TOKEN_NAME = '(copy)';
export const isCopysCaller = (caller: string): boolean => caller.endsWith(`/${COPY_TOKEN_NAME}`);

export interface Credentials {
  token?: string;
  /** Present to connect with TLS. `ca` is PEM, and defaults to the public authorities that Node trusts. */
  tls?: { ca?: string };
}

/** What a server shows, as PEM. */
export interface Identity {
  cert: string;
  key: string;
}

/** Anything else could not travel in a header. */
export const TOKEN_PATTERN = /^[!-~]{16,256}$/;
export const TOKEN_ALLOWED = '16 to 256 ASCII characters, with no space';
