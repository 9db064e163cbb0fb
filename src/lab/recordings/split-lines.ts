// From a recording's text to lines of cells, by whichever separator makes numbers of them.
import { sum } from 'd3-array';
import Papa from 'papaparse';
import { isFilled, type Line, lineMaker, numbersIn, widthOf } from './line.js';
import { MOST, type Refuse, requireFewCells, requireFewLines } from './limits.js';

export interface Lines {
  /** Without the empty ones. */
  lines: Line[];
  /** Columns are lined up with runs of spaces, so a line with fewer cells does not say which it lacks. */
  isAligned: boolean;
}

/** A comma comes last, since it may be the decimal mark of any of the others. */
const SEPARATORS = ['\t', ';', '|', ' ', ','];
const [TRIED_LINES, TRIED_CHARACTERS] = [400, 2 * MOST.lineCharacters];
/** What a serial monitor puts before each line. */
const MONITOR_STAMP = /^\d\d:\d\d:\d\d[.:]\d{3} -> /gm;

const filledIn = ({ texts }: Line): string[] => texts.filter(Boolean);

/** A few numbers among many words are more likely a heading's, such as "Trial 1: 10 swings". */
const scoreOf = (line: Line): number =>
  numbersIn(line) < 2 ? 0 : filledIn(line).length > 2 * numbersIn(line) ? 0.5 : 1;

export function linesOf(content: string, refuse: Refuse): Lines {
  const lineCount = requireFewLines(content, refuse);
  const text = content
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(MONITOR_STAMP, '');
  const head = text.slice(0, TRIED_CHARACTERS).split('\n', TRIED_LINES).join('\n');
  const scores = SEPARATORS.map((separator) => sum(split(head, separator), scoreOf));
  const separator = SEPARATORS[scores.findIndex((score) => score >= 0.8 * Math.max(...scores))];
  requireFewCells(text, separator, refuse);
  const lines = split(text, separator, lineCount, (line) => {
    if (numbersIn(line) > MOST.columns)
      refuse(line, `it has ${widthOf(line)} columns; at most ${MOST.columns} are allowed`);
  });
  return separator === ' ' ? spaced(lines) : { lines, isAligned: false };
}

function split(text: string, delimiter: string, mostLines = TRIED_LINES, check?: (line: Line) => void): Line[] {
  // Made at its full size, since growing it leaves twice as much for the collector.
  const lines = new Array<Line>(mostLines);
  let count = 0;
  const lineOf = lineMaker();
  let number = 1;
  const step = ({ data: row }: { data: string[] }): void => {
    const line = lineOf(number, row);
    check?.(line);
    if (isFilled(line)) lines[count++] = line;
    // A quoted cell may hold line breaks.
    for (const cell of row) if (cell.includes('\n')) number += cell.split('\n').length - 1;
    number++;
  };
  // Its fast mode would hold all the lines once more.
  Papa.parse<string[]>(text, { delimiter, newline: '\n', fastMode: false, step });
  lines.length = count;
  return lines;
}

/** One space may part cells, of which some are blank; or any number of them may. */
function spaced(lines: Line[]): Lines {
  const data = lines.filter((line) => numbersIn(line) >= 2 && numbersIn(line) === filledIn(line).length);
  const widest = (countIn: (line: Line) => number) => data.reduce((most, line) => Math.max(most, countIn(line)), 0);
  const isAligned = widest(widthOf) > widest(numbersIn);
  const lineOf = lineMaker();
  return {
    isAligned,
    lines: lines.map((line) => {
      if (numbersIn(line) === 0) return lineOf(line.number, wordsOf(line));
      return isAligned ? lineOf(line.number, filledIn(line)) : line;
    }),
  };
}

/** A heading's unit stays with its name, as in "time (s) angle (deg)". */
function wordsOf(line: Line): string[] {
  return filledIn(line)
    .join(' ')
    .replace(/^#+ /, '')
    .split(/ (?![([])/);
}
