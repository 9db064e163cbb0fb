import { createHash } from 'node:crypto';

/**
 * With 192 random bits there is nothing to guess, so a fast hash needs no salt, and the timing of a look-up by that hash
 * tells nothing about a token.
 */
export const hashOfToken = (token: string): string => createHash('sha256').update(token).digest('hex');
