// From an Excel workbook's bytes to its sheets, with each cell as the text that a CSV would have.
import { strFromU8, strToU8, unzipSync, type Unzipped, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { badInput, messageOf, PendulumError } from '../../core/basics/errors.js';
import { describeValue } from '../../core/scenario/input-checks.js';
import { MOST } from './limits.js';
import { isFilled, type Line, lineMaker } from './line.js';

export interface Sheet {
  name: string;
  lines: Line[];
}

/** Excel's day 0, on which it puts a time with no date. */
const NO_DATE = '1899-12-30T';
const CHART_SHEET = /^xl\/chartsheets\/[^/]+\.xml$/;
/** Formatting alone makes these, down to a sheet's last row. */
const EMPTY_CELL = /<(?:\w+:)?c(?:\s[^<>]*)?(?:\/>|>\s*<\/(?:\w+:)?c>)/g;
const EMPTY_ROW = /<(?:\w+:)?row(?:\s[^<>]*)?(?:\/>|>\s*<\/(?:\w+:)?row>)/g;
const ADDRESS = /<(?:\w+:)?(?:c|row)\s(?:[^<>]*\s)?r\s*=\s*["']([A-Z]*)(\d+)/g;

/** Nothing, if the archive is no workbook. */
export async function sheetsIn(archive: Uint8Array, fileName: string): Promise<Sheet[] | undefined> {
  try {
    const whole = partsOf(archive, fileName);
    if (!whole) return undefined;
    const texts = Object.entries(whole).map(([name, part]) => ({
      name,
      xml: strFromU8(part).replace(EMPTY_CELL, '').replace(EMPTY_ROW, ''),
    }));
    requireFewCells(texts, fileName);
    const parts = Object.fromEntries(texts.map(({ name, xml }) => [name, strToU8(xml)]));
    // Stored plainly, since the library would start threads to inflate them again, which a page may not.
    const sheets = await readWorkbook(new Uint8Array(zipSync(parts, { level: 0 })).buffer);
    const chartCount = Object.keys(whole).filter((name) => CHART_SHEET.test(name)).length;
    const lineOf = lineMaker();
    return withOwnCells(sheets, chartCount).map(({ sheet, data }) => ({
      name: sheet,
      lines: data.map((row, index) => lineOf(index + 1, row.map(textOf))).filter(isFilled),
    }));
  } catch (error) {
    if (error instanceof PendulumError) throw error;
    throw badInput(`${fileName}: it is a damaged workbook or zip archive (${messageOf(error)}); save it again`);
  }
}

function partsOf(archive: Uint8Array, fileName: string): Unzipped | undefined {
  const isRead = (name: string) => /\.xml(\.rels)?$/.test(name);
  const sizes = new Map<string, number>();
  let bytes = 0;
  unzipSync(archive, {
    filter({ name, size, originalSize }) {
      sizes.set(name, originalSize);
      if (isRead(name)) bytes += Math.max(size, originalSize);
      return false;
    },
  });
  if (!sizes.has('xl/workbook.xml')) return undefined;
  if (bytes > MOST.workbookBytes)
    throw badInput(
      `${fileName}: it unpacks to ${bytes} bytes, and at most ${MOST.workbookBytes} are allowed; save the sheet as CSV`,
    );
  return unzipSync(archive, { filter: ({ name }) => isRead(name) });
}

/** The library fills the whole rectangle up to a sheet's farthest cell, so one stray cell could take gigabytes. */
function requireFewCells(parts: { xml: string }[], fileName: string): void {
  let cells = 0;
  for (const { xml } of parts) {
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of xml.matchAll(ADDRESS)) {
      const column = letters.split('').reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0);
      [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, column)];
      if (rows > MOST.lines || columns > MOST.columns || cells + rows * columns > MOST.cells)
        throw badInput(
          `${fileName}: a sheet reaches to the ${letters ? 'cell' : 'row'} ${letters}${row}; at most ${MOST.lines} rows, ${MOST.columns} columns and ${MOST.cells} cells are allowed`,
        );
    }
    cells += rows * columns;
  }
}

/**
 * Sheets that share a part would repeat its cells past any limit. The library gives them the same rows, or none. It also
 * gives none to a chart's own sheet, which counts as empty.
 */
function withOwnCells(sheets: { sheet: string; data?: unknown[][] }[], chartCount: number) {
  const seen = new Set<unknown>();
  let blankCount = 0;
  return sheets.map(({ sheet, data }) => {
    if (data ? seen.has(data) : ++blankCount > chartCount)
      throw new Error(`the sheet ${describeValue(sheet)} has no cells of its own`);
    seen.add(data);
    return { sheet, data: data ?? [] };
  });
}

function textOf(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace(NO_DATE, '');
  // One more 0 keeps 1.234 from looking like thousands.
  if (typeof value === 'number') return String(value).replace(/\.\d{3}$/, '$&0');
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
}
