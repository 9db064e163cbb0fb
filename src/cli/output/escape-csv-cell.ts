import { withoutFormula } from '../../core/basics/escape-user-text.js';

/** For users' names. */
export function textCell(text: string): string {
  const inert = withoutFormula(text);
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
