// Finds the table in a recording's lines: its headings, and its rows among titles, remarks and totals.
import { badInput, type PendulumError } from '../../core/basics/errors.js';
import { describeValue } from '../../core/scenario/input-checks.js';
import { type DecimalMark, markShownBy, valueOf } from './parse-number.js';
import { isUndecoded, isUnit } from './headings.js';
import { MOST, type Refuse } from './limits.js';
import { type Line, numbersIn, widthOf, wordsIn } from './line.js';
import { linesOf } from './split-lines.js';

/** Numbers this near above a heading are part of the title. */
const TITLE_LINES = 12;
/** With more of its rows too wide than this, it is the table that is misread. */
const MOST_WIDE_SHARE = 0.1;

export const NOT_UTF8 =
  'the file is not in UTF-8, so a character such as ° or µ cannot be read; in Excel save it as "CSV UTF-8" or as .xlsx';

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
  readonly headingLine: Line | undefined;
  private readonly isAligned: boolean;
  /** Throws if a row has more numbers than there are headings. */
  private readonly requireNarrow: (row: Line) => void;
  /** By column. A trajectory's are read once for each of its pendulums. */
  private readonly marks = new Map<number, DecimalMark>();

  constructor(
    /** Text, or a sheet's filled lines. */
    content: string | Line[],
    readonly fileName: string,
  ) {
    const refuse: Refuse = (line, message) => {
      throw this.error(line, message);
    };
    const isText = typeof content === 'string';
    const { lines: filled, isAligned } = isText ? linesOf(content, refuse) : { lines: content, isAligned: false };
    const start = startOf(filled);
    if (start < 0) {
      const undecoded = filled.find(({ texts }) => texts.some(isUndecoded));
      throw this.error(
        undecoded,
        undecoded ? NOT_UTF8 : 'it has no lines with a time and a value, as numbers side by side',
      );
    }
    this.isAligned = isAligned;
    this.rows = filled.slice(start);
    const width = this.rows.reduce((most, row) => (numbersIn(row) < 2 ? most : Math.max(most, widthOf(row))), 0);
    if (width > MOST.columns)
      throw this.error(undefined, `it has ${width} columns; at most ${MOST.columns} are allowed`);
    const headingLines = filled.slice(0, start).filter((line) => isHeading(line, this.rows[0]));
    const headings = headingsIn(headingLines, this.rows[0], isAligned ? width : undefined);
    this.headingLine = headings.length > 0 ? headingLines.at(-1) : undefined;
    // The first rows under the headings may have only one number, as any other may.
    if (this.headingLine && !isAligned) {
      const partial = filled.slice(filled.indexOf(this.headingLine) + 1, start).filter((line) => numbersIn(line) === 1);
      if (partial.length > 0) this.rows = partial.concat(this.rows);
    }
    const above = filled.slice(0, start).at(-1);
    if (above && above !== this.headingLine && numbersIn(above) > (headings.length === 0 ? 0 : 1))
      this.warnings.push(this.located(above, 'it is not all numbers, so it is taken for a title and left out'));
    const isTooWide = ({ shape }: Line) =>
      isText && !isAligned && headings.length > 0 && shape.kinds.lastIndexOf('number') >= headings.length;
    this.requireNarrow = (row) => {
      if (isTooWide(row))
        refuse(
          row,
          `it has more numbers than the ${headings.length} headings; if commas both part the cells and mark the decimals, save it with semicolons`,
        );
    };
    const tooWide = this.rows.filter(isTooWide);
    if (tooWide.length > MOST_WIDE_SHARE * this.rows.length) this.requireNarrow(tooWide[0]);
    const firstNumbers = new Map<number, Line>();
    for (const row of this.rows) {
      row.shape.kinds.forEach((kind, index) => {
        if (kind === 'number' && !firstNumbers.has(index)) firstNumbers.set(index, row);
      });
    }
    this.columns = Array.from({ length: tooWide.length > 0 ? headings.length : width }, (_, index) => {
      const first = firstNumbers.get(index)?.cellAt(index);
      const { label = '', unit } = first?.kind === 'number' ? first : {};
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
      const cell = row.cellAt(index);
      if (cell.kind === 'text') return undefined;
      this.requireNarrow(row);
      const cellCount = row.shape.kinds.length;
      if (this.isAligned && numbersIn(row) > 0 && cellCount < this.columns.length && row !== this.rows.at(-1))
        throw this.error(
          row,
          `it has ${cellCount} of ${this.columns.length} cells, and spaces do not show which are blank; save it with tabs or semicolons`,
        );
      if (cell.kind !== 'number') return NaN;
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
      : this.rows.find((row) => row.shape.kinds[index] === 'number' && row.cellAt(index).text.includes(','));
    if (!doubtful) return mark ?? '.';
    const { text } = doubtful.cellAt(index);
    throw this.error(
      doubtful,
      `the comma in ${describeValue(text)} may be a decimal comma or part the thousands; write ${text.replace(',', '.')} or ${text.replace(',', '')}`,
    );
  }
}

/** Whether a line has that kind of cell in the first two places where `row` has numbers. */
function hasOverNumbers({ shape }: Line, kind: 'number' | 'text', { shape: { kinds } }: Line): boolean {
  const first = kinds.indexOf('number');
  return [first, kinds.indexOf('number', first + 1)].every((index) => shape.kinds[index] === kind);
}

/** Notes may stand beside the headings, with numbers in them. */
const isHeading = (line: Line, row: Line): boolean =>
  wordsIn(line) >= 2 &&
  (numbersIn(line) === 0 ||
    (hasOverNumbers(line, 'text', row) &&
      line.shape.kinds.slice(0, line.shape.kinds.indexOf('number')).includes('blank')));

function startOf(lines: Line[]): number {
  let beforeMiddle = lines.reduce((count, line) => count + +(numbersIn(line) >= 2), 0) >> 1;
  const usual = lines.find((line) => numbersIn(line) >= 2 && beforeMiddle-- === 0);
  if (!usual) return -1;
  const hasNotesBeside = (line: Line) =>
    hasOverNumbers(line, 'number', usual) &&
    line.shape.kinds.indexOf('text') >= usual.shape.kinds.lastIndexOf('number');
  const isRow = (line: Line) => numbersIn(line) >= 2 && (wordsIn(line) <= wordsIn(usual) || hasNotesBeside(line));
  const first = lines.findIndex(isRow);
  if (first > 0 && isHeading(lines[first - 1], usual) && lines.slice(first, first + 3).every(isRow)) return first;
  const heading = lines
    .slice(first, first + TITLE_LINES)
    .findIndex((line, offset) => isHeading(line, usual) && lines.slice(first + offset + 1).some(isRow));
  return heading < 0 ? first : lines.findIndex((line, index) => index > first + heading && isRow(line));
}

/** A line of units may stand under the names. Words that spaces part are headings only if they are `alignedWidth` in number. */
function headingsIn(lines: Line[], firstRow: Line, alignedWidth: number | undefined): string[] {
  const [last, before] = [...lines.slice(-2).reverse(), undefined, undefined].map((line) =>
    line?.texts.map((text, index) => (index === 0 ? text.replace(/^(#+|%|\/\/)\s*/, '') : text)),
  );
  const isLabelled = firstRow.cells.some((cell) => cell.kind === 'number' && cell.label !== undefined);
  if (!last || isLabelled || (alignedWidth !== undefined && last.length !== alignedWidth)) return [];
  const units = last.map((text) => text.replace(/^[([]|[)\]]$/g, ''));
  if (!before || units.filter(isUnit).length < 2) return last;
  return before.map((name, index) => (units[index] ? `${name} (${units[index]})` : name));
}
