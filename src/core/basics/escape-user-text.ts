// Keeps users' text as text, in formats that would run it or cannot hold it.

/**
 * A spreadsheet skips what cannot be seen, and takes the wide forms of the signs too. Where the decimal mark is a comma,
 * it also begins a cell after a semicolon, whatever the quotes.
 */
const BEFORE_FORMULA = /(?<=^|;)(?=[\s\p{Cc}\p{Cf}"]*[=+\-@＝＋－＠]|[\t\r])/gu;

/** A spreadsheet runs a formula even inside quotes; an apostrophe makes it text. */
export const withoutFormula = (text: string): string => text.replace(BEFORE_FORMULA, "'");

/** A cell of a CSV, for users' names. */
export function textCell(text: string): string {
  const inert = withoutFormula(text);
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** What XML cannot hold, or a parser would alter. */
const NOT_XML = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

export const withXmlCharacters = (text: string): string => escapeCharacters(text, NOT_XML);

/** Spells whatever the pattern matches as JSON would. */
export function escapeCharacters(text: string, pattern: RegExp): string {
  return text.replace(pattern, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
