import { LIMITS } from '../../src/model/limits.js';

export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Call in a `describe`. Returns what lowers limits until the end of a test, so that it can reach them cheaply. */
export function loweredLimits() {
  const stated = { ...LIMITS };
  afterEach(() => void Object.assign(LIMITS, stated));
  return (limits) => void Object.assign(LIMITS, limits);
}
