export function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    // The browser is set to keep nothing.
    return undefined;
  }
}
