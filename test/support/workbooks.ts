import { strToU8, zipSync } from 'fflate';

const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A value is a number, text, nothing, or `{ days }` for a time as Excel counts it. */
function cellOf(value, address) {
  if (value === undefined) return '';
  if (typeof value === 'string') return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
  return `<c r="${address}"${value.days === undefined ? '' : ' s="1"'}><v>${value.days ?? value}</v></c>`;
}

export function sheetOf(rows) {
  const cellsOf = (row, number) => row.map((value, at) => cellOf(value, String.fromCharCode(65 + at) + number));
  const lines = rows.map((row, at) => `<row r="${at + 1}">${cellsOf(row, at + 1).join('')}</row>`);
  return `<worksheet><sheetData>${lines.join('')}</sheetData></worksheet>`;
}

/** The bytes of an .xlsx file. Each sheet, by its name, is rows or XML. */
export function workbookOf(sheets) {
  const each = (format) => Object.keys(sheets).map(format).join('');
  const relationship = (id, type, target) =>
    `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONSHIPS}"><sheets>${each((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, at) => relationship(`r${at}`, 'worksheet', `worksheets/sheet${at}.xml`))}${relationship('s', 'styles', 'styles.xml')}</Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="47"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      Object.values(sheets).map((rows, at) => [
        `xl/worksheets/sheet${at}.xml`,
        typeof rows === 'string' ? rows : sheetOf(rows),
      ]),
    ),
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return zipSync(Object.fromEntries(files), { level: 1 });
}
