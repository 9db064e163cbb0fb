// An emergency stop latches, as ISO 13850 asks:  held → (a release that names it) → released → (a start) → over.
import type { Emergency } from '../../core/model/state-types.js';
import { utf8BytesOf } from '../common/utf8.js';

const MOST_SOURCE_BYTES = 64;

export interface Latch {
  /** An emergency stop has yet to be released. */
  isHeld: boolean;
  /** It has been released, and the devices stand still until a start. */
  awaitsStart?: boolean;
}

export function emergencyOf(latch: Latch | undefined): Emergency | undefined {
  if (latch?.isHeld) return 'held';
  return latch?.awaitsStart ? 'released' : undefined;
}

export function latchOf(emergency: Emergency | undefined): Latch {
  return { isHeld: emergency === 'held', awaitsStart: emergency === 'released' };
}

/** The text, or as much of it as `fits` with an ellipsis. Undefined if nothing does. */
export function cutToFit(text: string, fits: (text: string) => boolean): string | undefined {
  if (fits(text)) return text;
  const characters = Array.from(text.slice(0, 2 * MOST_SOURCE_BYTES));
  for (let count = characters.length - 1; count > 0; count--) {
    const cut = `${characters.slice(0, count).join('')}…`;
    if (fits(cut)) return cut;
  }
  return undefined;
}

/** No source can spoil a stop: it is made one short line, which is safe to print and fits a note. */
export function sourceIn(given: unknown): string | undefined {
  const text = typeof given === 'string' || typeof given === 'number' ? String(given) : '';
  const line = text.replace(/[\p{C}\s]+/gu, ' ').trim();
  return line === '' ? undefined : cutToFit(line, (cut) => utf8BytesOf(cut) <= MOST_SOURCE_BYTES);
}
