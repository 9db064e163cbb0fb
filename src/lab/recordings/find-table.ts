// Finds the table in a recording's lines: its headings, and its rows among titles, remarks and totals.
import { badInput, type PendulumError } from '../../core/basics/errors.js';
import { describeValue } from '../../core/scenario/input-checks.js';
import { type Cell, type DecimalMark, markShownBy, valueOf } from './parse-number.js';
import { isUnit } from './headings.js';
import { MOST, type Refuse } from './limits.js';
import { linesOf, numbersIn, widthOf, type Line } from './split-lines.js';

/** Numbers this near above a heading are part of the title. */
const TITLE_LINES = 12;

export interface Column {
  /** From 0. */
  index: number;
  /** Empty if it has none. */
  heading: string;
  /** Its values' own, as in "12.5°". */
  unit?: string;
}

export class Table {
  readonly columns: Column[];
  /** All that follow the headings, whatever they hold. */
  readonly rows: Line[];
  readonly warnings: string[] = [];
  private readonly isAligned: boolean;
  /** By column. A trajectory's are read once for each of its pendulums. */
  private readonly marks = new Map<number, DecimalMark>();

  constructor(
    text: string,
    readonly fileName: string,
  ) {
    const refuse: Refuse = (line, message) => {
      throw this.error(line, message);
    };
    const { lines, isAligned } = linesOf(text, refuse);
    const filled = lines.filter(({ cells }) => cells.some(({ kind }) => kind !== 'blank'));
    const start = startOf(filled);
    if (start < 0) throw this.error(undefined, 'it has no lines with a time and a value, as numbers side by side');
    this.isAligned = isAligned;
    this.rows = filled.slice(start);
    const width = this.rows.reduce((most, row) => (numbersIn(row) < 2 ? most : Math.max(most, widthOf(row))), 0);
    if (width > MOST.columns)
      throw this.error(undefined, `it has ${width} columns; at most ${MOST.columns} are allowed`);
    const headings = headingsIn(filled.slice(0, start), this.rows[0], isAligned ? width : undefined);
    const above = filled.slice(0, start).at(-1);
    if (above && headings.length === 0 && numbersIn(above) > 0)
      this.warnings.push(this.located(above, 'it is not all numbers, so it is taken for a title and left out'));
    const tooWide = this.rows.find(
      (row) => headings.length > 0 && row.cells.findLastIndex(({ kind }) => kind === 'number') >= headings.length,
    );
    if (tooWide && !isAligned)
      throw this.error(
        tooWide,
        `it has more numbers than the ${headings.length} headings; if commas both part the cells and mark the decimals, save it with semicolons`,
      );
    const firstNumbers = new Map<number, Cell & { kind: 'number' }>();
    for (const { cells } of this.rows) {
      cells.forEach((cell, index) => {
        if (cell.kind === 'number' && !firstNumbers.has(index)) firstNumbers.set(index, cell);
      });
    }
    this.columns = Array.from({ length: width }, (_, index) => {
      const { label = '', unit } = firstNumbers.get(index) ?? {};
      const heading = headings.at(index) ?? label;
      if (heading.length > MOST.headingCharacters)
        refuse(
          undefined,
          `the heading of column ${index + 1} has ${heading.length} characters; at most ${MOST.headingCharacters} are allowed`,
        );
      return { index, heading, unit };
    });
  }

  error(line: Pick<Line, 'number'> | undefined, message: string): PendulumError {
    return badInput(this.located(line, message));
  }

  located(line: Pick<Line, 'number'> | undefined, message: string): string {
    return `${this.fileName}${line ? `:${line.number}` : ''}: ${message}`;
  }

  /** Returns what reads a row's number there: NaN for a blank, and nothing for text. */
  readerOf({ index, unit }: Column): (row: Line) => number | undefined {
    const mark = this.marks.get(index) ?? this.markIn(index);
    this.marks.set(index, mark);
    return (row) => {
      const cell = row.cells.at(index);
      if (cell?.kind === 'text') return undefined;
      if (this.isAligned && numbersIn(row) > 0 && row.cells.length < this.columns.length && row !== this.rows.at(-1))
        throw this.error(
          row,
          `it has ${row.cells.length} of ${this.columns.length} cells, and spaces do not show which are blank; save it with tabs or semicolons`,
        );
      if (cell?.kind !== 'number') return NaN;
      const value = valueOf(cell, mark);
      if (!Number.isFinite(value))
        throw this.error(
          row,
          `column ${index + 1} has ${describeValue(cell.text)}, which is no number with "${mark}" as the decimal mark, as the others have it`,
        );
      if (cell.unit !== unit)
        throw this.error(
          row,
          `column ${index + 1} has ${describeValue(cell.text)}, in another unit than its first value`,
        );
      return value;
    };
  }

  private markIn(index: number): DecimalMark {
    const shown = (start: number, end: number) => {
      for (const { cells } of this.rows) {
        const mark = cells.slice(start, end).map(markShownBy).find(Boolean);
        if (mark) return mark;
      }
      return undefined;
    };
    const mark = shown(index, index + 1) ?? shown(0, this.columns.length);
    const doubtful = mark
      ? undefined
      : this.rows.find(({ cells }) => cells.at(index)?.kind === 'number' && cells[index].text.includes(','));
    if (!doubtful) return mark ?? '.';
    const { text } = doubtful.cells[index];
    throw this.error(
      doubtful,
      `the comma in ${describeValue(text)} may be a decimal comma or part the thousands; write ${text.replace(',', '.')} or ${text.replace(',', '')}`,
    );
  }
}

const wordsIn = ({ cells }: Line): number => cells.filter(({ kind }) => kind === 'text').length;
const isHeading = (line: Line): boolean => wordsIn(line) >= 2 && numbersIn(line) === 0;

function startOf(lines: Line[]): number {
  const numeric = lines.filter((line) => numbersIn(line) >= 2);
  const usualWords = numeric.length > 0 ? wordsIn(numeric[numeric.length >> 1]) : 0;
  const isRow = (line: Line) => numbersIn(line) >= 2 && wordsIn(line) <= usualWords;
  const first = lines.findIndex(isRow);
  if (first < 0 || (first > 0 && isHeading(lines[first - 1]) && lines.slice(first, first + 3).every(isRow)))
    return first;
  const heading = lines
    .slice(first, first + TITLE_LINES)
    .findIndex((line, offset) => isHeading(line) && lines.slice(first + offset + 1).some(isRow));
  return heading < 0 ? first : lines.findIndex((line, index) => index > first + heading && isRow(line));
}

/** A line of units may stand under the names. Words that spaces part are headings only if they are `alignedWidth` in number. */
function headingsIn(above: Line[], firstRow: Line, alignedWidth: number | undefined): string[] {
  const [last, before] = [...above.filter(isHeading).slice(-2).reverse(), undefined, undefined].map((line) =>
    line?.cells.map(({ text }, index) => (index === 0 ? text.replace(/^(#+|%|\/\/)\s*/, '') : text)),
  );
  const isLabelled = firstRow.cells.some((cell) => cell.kind === 'number' && cell.label !== undefined);
  if (!last || isLabelled || (alignedWidth !== undefined && last.length !== alignedWidth)) return [];
  const units = last.map((text) => text.replace(/^[([]|[)\]]$/g, ''));
  if (!before || units.filter(isUnit).length < 2) return last;
  return before.map((name, index) => (units[index] ? `${name} (${units[index]})` : name));
}
