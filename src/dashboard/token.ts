// The token stays in this tab's storage: never in an address, and not in a cookie, which other ports would be sent.
const KEY = 'pendulum-token';

export const tokenRefusals = new EventTarget();

export const hasToken = (): boolean => sessionStorage.getItem(KEY) !== null;
export const keepToken = (token: string): void => sessionStorage.setItem(KEY, token);
export const forgetToken = (): void => sessionStorage.removeItem(KEY);

export async function fetchWithToken(
  url: string | URL,
  options: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const token = sessionStorage.getItem(KEY);
  const headers = { ...options.headers, ...(token !== null && { authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...options, headers });
  if (response.status === 401) tokenRefusals.dispatchEvent(new Event('refusal'));
  return response;
}
