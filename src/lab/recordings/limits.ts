// How large a recording may be. Its text is measured before it is parted into cells.
export const MOST = {
  /** Lines. */
  lines: 500_000,
  /** Characters in a line. */
  lineCharacters: 100_000,
  /** Columns. */
  columns: 1000,
  /** Cells. */
  cells: 10_000_000,
  /** Characters in a heading. */
  headingCharacters: 500,
  /** Bytes in a workbook, unpacked. */
  workbookBytes: 64 * 2 ** 20,
};

export type Refuse = (line: { number: number } | undefined, message: string) => never;

/** Returns how many there are. */
export function requireFewLines(text: string, refuse: Refuse): number {
  const lineEnd = /\r\n?|\n/g;
  let number = 1;
  for (let start = 0; start < text.length; number++) {
    if (number > MOST.lines) refuse(undefined, `it has more than ${MOST.lines} lines, which is the most allowed`);
    const end = lineEnd.exec(text);
    const length = (end?.index ?? text.length) - start;
    if (length > MOST.lineCharacters) {
      const allowed = `a line may have at most ${MOST.lineCharacters}, in at most ${MOST.columns} columns`;
      refuse({ number }, `it has ${length} characters; ${allowed}`);
    }
    start = end ? lineEnd.lastIndex : text.length;
  }
  return number - 1;
}

/** A run of spaces parts two cells. */
export function requireFewCells(text: string, separator: string, refuse: Refuse): void {
  const parting = new RegExp(separator === ' ' ? ' +|\n' : `[${separator}\n]`, 'g');
  for (let count = 1; parting.test(text); count++)
    if (count > MOST.cells) refuse(undefined, `it has more than ${MOST.cells} cells, which is the most allowed`);
}
