// A scene with carts has further columns, and a row for each cart. Other scenes' files do not have them.
import { withoutFormula } from '../../core/basics/inert-text.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';

export function hasCarts({ carts = [], events = [] }: ScenarioInput): boolean {
  return carts.length > 0 || events.some(({ addCart }) => addCart);
}

/** For users' names. */
export function textCell(text: string): string {
  const inert = withoutFormula(text);
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
