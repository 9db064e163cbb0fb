// From a file's bytes to its text or its sheets, and from those to the tables that are meant.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { badInput } from '../../core/basics/errors.js';
import { fold } from '../../core/scenario/file/loose-spelling.js';
import { describeValue } from '../../core/scenario/input-checks.js';
import { Table } from './find-table.js';
import { isRunName } from './headings.js';
import { numbersIn } from './line.js';
import type { Sheet } from './workbook.js';

export type Content = string | Sheet[];

const TRIED_CHARACTERS = 4096;
/** Text has next to none, though a serial log may begin with a few. Compressed data has a tenth. */
const MOST_CONTROL_SHARE = 0.04;
/** A sheet with fewer rows of numbers is taken for notes, if another has as many. */
const LEAST_DATA_ROWS = 10;
const SAVE_AS = 'save it as .xlsx or as CSV UTF-8';
const TRACK_IT = 'track the bob in a program such as Tracker, and export its table';
/** By how they begin, with a character for each byte. */
const BINARY_KINDS: [start: RegExp, name: string, advice: string][] = [
  [/^PK.{28}mimetypeapplication\/vnd\.oasis/s, 'an OpenDocument file, such as .ods', SAVE_AS],
  [/^PK\p{Cc}{2}/u, 'a zip archive that is no .xlsx workbook', 'unpack it, or export its table as CSV UTF-8'],
  [/^\xD0\xCF.\xE0/, 'an old .xls workbook, or one with a password', SAVE_AS],
  [/^%PDF-/, 'a PDF', 'give the file that its table was made from'],
  [/^(\0...ftyp(?!hei|avif)|RIFF....AVI |.E\xDF\xA3)/s, 'a video', TRACK_IT],
];

const startOf = (file: Uint8Array): string => String.fromCharCode(...file.subarray(0, 100));

export async function contentOf(file: string | Uint8Array, fileName: string): Promise<Content> {
  if (typeof file === 'string') return file;
  const sheets =
    startOf(file).startsWith('PK\x03\x04') && (await (await import('./workbook.js')).sheetsIn(file, fileName));
  return sheets || textOf(file, fileName);
}

export function textOf(file: Uint8Array, fileName: string): string {
  const [, name, advice = ''] = BINARY_KINDS.find(([pattern]) => pattern.test(startOf(file))) ?? [];
  if (name) throw badInput(`${fileName}: it is a binary file (${name}), not a table; ${advice}`);
  const text = legacyHookDecode(file);
  const head = text.slice(0, TRIED_CHARACTERS);
  if ((head.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > MOST_CONTROL_SHARE * head.length)
    throw badInput(`${fileName}: it is a binary file, not a table in UTF-8 text; ${SAVE_AS}`);
  return text;
}

/** Several only if `wanted` names several sheets, or if their own names call them runs. */
export function tablesIn(content: Content, fileName: string, wanted: readonly string[] = []): Table[] {
  if (typeof content === 'string') {
    if (wanted.length > 0) throw badInput(`${fileName}: --sheet is for a workbook, and this is text`);
    return [new Table(content, fileName)];
  }
  const listOf = (sheets: Sheet[]) =>
    sheets.map((sheet) => `${content.indexOf(sheet) + 1} ${describeValue(sheet.name)}`).join(', ');
  const named = wanted.map((text) => {
    const sheet =
      content.find(({ name }) => name === text) ??
      content.find((_, index) => String(index + 1) === text) ??
      content.find(({ name }) => fold(name) === fold(text));
    if (sheet) return sheet;
    throw badInput(
      `${fileName}: --sheet is ${describeValue(text)}, which is no sheet's name or number; the sheets are ${listOf(content)}`,
    );
  });
  const sheets = named.length > 0 ? [...new Set(named)] : withData(content);
  if (sheets.length === 0) throw badInput(`${fileName}: no sheet has numbers side by side`);
  if (named.length === 0 && sheets.length > 1 && !sheets.every(({ name }) => isRunName(name)))
    throw badInput(
      `${fileName}: the sheets ${listOf(sheets)} each have a table; choose with --sheet, once for each that is to be fitted`,
    );
  return sheets.map(({ name, lines }) => new Table(lines, content.length > 1 ? `${fileName}[${name}]` : fileName));
}

function withData(sheets: Sheet[]): Sheet[] {
  const withRows = (least: number) =>
    sheets.filter(({ lines }) => lines.filter((line) => numbersIn(line) >= 2).length >= least);
  const long = withRows(LEAST_DATA_ROWS);
  return long.length > 0 ? long : withRows(1);
}
