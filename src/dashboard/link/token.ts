// The token stays in this tab's storage, and not in a cookie, which other ports would be sent.
const KEY = 'pendulum-token';

export const hasToken = (): boolean => sessionStorage.getItem(KEY) !== null;
export const keepToken = (token: string): void => sessionStorage.setItem(KEY, token);
export const forgetToken = (): void => sessionStorage.removeItem(KEY);

/** An `authorization` among the headers goes in place of the tab's. */
export function fetchWithToken(
  url: string | URL,
  options: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const token = sessionStorage.getItem(KEY);
  const headers = { ...(token !== null && { authorization: `Bearer ${token}` }), ...options.headers };
  return fetch(url, { ...options, headers });
}
