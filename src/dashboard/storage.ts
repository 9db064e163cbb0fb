/** None where the browser is set to keep nothing, or in a sandboxed frame. */
function unlessRefused(kind: 'localStorage' | 'sessionStorage'): Storage | undefined {
  try {
    return window[kind];
  } catch {
    return undefined;
  }
}

export const storage = (): Storage | undefined => unlessRefused('localStorage');
export const tabStorage = (): Storage | undefined => unlessRefused('sessionStorage');
