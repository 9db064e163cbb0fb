import { isIPv6 } from 'node:net';

export const MAX_PORT = 65_535;
const LOOPBACK = /^(localhost|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|::1)$/;

export function addressOf(host: string, port: number): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** A URL that is safe to print. Some WebSocket brokers take their secret in the query. */
export function withoutCredentials(url: string): string {
  // In "?user=a@lab&key=…" the @ ends no password, but in "me:pa?ss=word@hub" it does. Only the first is a valid URL.
  if (/\?[^@]*=.*@/s.test(url)) return URL.canParse(url) ? withoutCredentials(url.split('?')[0]) : '…';
  return url.replace(/^(\w+:\/\/)?.*@/s, '$1').replace(/\?.*/s, '');
}
