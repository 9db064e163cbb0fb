// The token stays in this tab's storage, and not in a cookie, which other ports would be sent. That of a student's copy
// stays in the browser's, until a sign-out in any tab.
import { storage, tabStorage } from '../storage.js';

const KEY = 'pendulum-token';
/** Present while the tab's token is that of a copy, and names where the browser keeps it. */
const COPY_KEY = 'pendulum-token-kept-as';
const COPY_PREFIX = 'pendulum-copy-of-';

/** While the page shows a class link, this goes in place of the tab's own sign-in. */
let linkedCopyToken: string | undefined;

function tabsToken(): string | undefined {
  const [token, keptAs] = [KEY, COPY_KEY].map((key) => tabStorage()?.getItem(key) ?? undefined);
  return keptAs === undefined || storage()?.getItem(keptAs) === token ? token : undefined;
}

export const hasToken = (): boolean => (linkedCopyToken ?? tabsToken()) !== undefined;

export function keepToken(token: string): void {
  tabStorage()?.setItem(KEY, token);
  tabStorage()?.removeItem(COPY_KEY);
}

export const copyTokenOf = (handout: string): string | undefined =>
  storage()?.getItem(COPY_PREFIX + handout) ?? undefined;

export function enterCopy(handout: string, token: string): void {
  linkedCopyToken = token;
  storage()?.setItem(COPY_PREFIX + handout, token);
  if (tabStorage()?.getItem(KEY) && !tabStorage()?.getItem(COPY_KEY)) return;
  tabStorage()?.setItem(KEY, token);
  tabStorage()?.setItem(COPY_KEY, COPY_PREFIX + handout);
}

export function leaveCopy(): void {
  linkedCopyToken = undefined;
}

/** With all else that the tab remembers, such as its files' expectations. */
export function forgetTokens(): void {
  leaveCopy();
  tabStorage()?.clear();
  for (const key of Object.keys(storage() ?? {})) if (key.startsWith(COPY_PREFIX)) storage()?.removeItem(key);
}

/** Another tab has signed out of the copy that this one shows. */
export function onCopyForgotten(listener: () => void): void {
  addEventListener('storage', ({ key, oldValue, newValue }) => {
    const token = linkedCopyToken ?? tabStorage()?.getItem(KEY);
    if (key?.startsWith(COPY_PREFIX) && newValue === null && oldValue === token) listener();
  });
}

/** An `authorization` among the headers goes in place of the tab's. */
export function fetchWithToken(
  url: string | URL,
  options: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const token = linkedCopyToken ?? tabsToken();
  const headers = { ...(token !== undefined && { authorization: `Bearer ${token}` }), ...options.headers };
  return fetch(url, { ...options, headers });
}
