/** Aligned right, for numbers. */
export function table(rows: string[][]): string[] {
  const widths = widthsOf(rows);
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column] + 2)).join(''));
}

/** Aligned left, for words. */
export function alignColumns(rows: (string | number | undefined)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? '-')));
  const widths = widthsOf(cells);
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

function widthsOf(rows: string[][]): number[] {
  return rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
}

/** Rounds first, so that a tiny negative number loses its sign. */
export function fixed(value: number, decimals: number): string {
  return rounded(value, decimals).toFixed(decimals);
}

export function rounded(value: number, decimals = 6): number {
  return Number(value.toFixed(decimals));
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
