// A scene with carts has further columns, and a row for each cart. Other scenes' files do not have them.
import type { ScenarioInput } from '../../scenario/schema.js';

export function hasCarts({ carts = [], events = [] }: ScenarioInput): boolean {
  return carts.length > 0 || events.some(({ addCart }) => addCart);
}

/** For users' names, which hold no line breaks. One that a spreadsheet would run as a formula gets a "'" before it. */
export function textCell(text: string): string {
  const inert = /^[=+@-]/.test(text) ? `'${text}` : text;
  return /[",]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
