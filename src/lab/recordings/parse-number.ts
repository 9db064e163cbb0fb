// One cell of a recording: a number as some program or person wrote it, a blank, or text.

/** As a serial log has them: "angle=12.5", or "12.5°". */
const NUMBER =
  /^(?:(?<label>\p{L}[\p{L}\d_ ]{0,40})[:=] ?)?(?<digits>[+-]?(?:\d[\d.,]{0,40}|[.,]\d{1,40})(?<![,]))(?<exponent>[eE][+-]?\d{1,3})? ?(?<unit>[\p{L}°º˚][\p{L}°/]{0,10})?$/u;
const CLOCK =
  /^(?:(?<date>\d{4}-\d\d-\d\d)[T ])?(?:(?<hours>\d{1,3}):)?(?<minutes>\d{1,2}):(?<seconds>\d\d(?:[.,]\d{1,9})?)(?:Z|[+-]\d\d:?\d\d)?$/;
const PLAIN = /^-?\d{1,20}(?:\.\d{1,20})?$/;
const BLANK = /^(|[-–—?]+|nan|n\/?a|null|none|#[\p{L}/0]+[!?]?)$/iu;
/** Headings that look like a number with a unit. */
const SWING_COUNT = /\d ?(T|swings|oscillations|cycles|periods)(\/\p{L}+)?$/iu;
const GROUPED = { ',': /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, '.': /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/ };

export type DecimalMark = '.' | ',';

export type Cell =
  | { kind: 'blank' | 'text'; text: string }
  | { kind: 'number'; text: string; digits: string; exponent: string; label?: string; unit?: string };

const EMPTY: Cell = { kind: 'blank', text: '' };

export function cellOf(written: string): Cell {
  const text = written.trim();
  if (text === '') return EMPTY;
  if (PLAIN.test(text)) return { kind: 'number', text, digits: text, exponent: '' };
  if (BLANK.test(text)) return { kind: 'blank', text };
  const plain = text
    .replace(/[０-９．－]/g, (wide) => wide.normalize('NFKC'))
    .replaceAll('−', '-')
    .replace(/(?<=\d)['’\u00a0\u202f ](?=\d{3}(?!\d))/g, '');
  const parts = NUMBER.exec(plain)?.groups as Partial<Record<string, string>> | undefined;
  if (parts?.digits !== undefined && !(parts.unit !== undefined && SWING_COUNT.test(text))) {
    const { digits, exponent = '', label, unit } = parts;
    return { kind: 'number', text, digits, exponent, label, unit };
  }
  const clock = CLOCK.exec(text)?.groups as Partial<Record<string, string>> | undefined;
  if (!clock) return { kind: 'text', text };
  const { date = '1970-01-01', hours = '0', minutes, seconds = '' } = clock;
  const total =
    Date.parse(date) / 1000 + 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds.replace(',', '.'));
  return { kind: 'number', text, digits: total.toFixed(6), exponent: '', unit: 's' };
}

/** The mark that a cell proves to be the decimal one. "1,234" proves nothing. */
export function markShownBy(cell: Cell): DecimalMark | undefined {
  if (cell.kind !== 'number' || (cell.text.includes(':') && cell.label === undefined)) return undefined;
  const marks = cell.digits.match(/[.,]/g) as DecimalMark[] | null;
  if (!marks) return undefined;
  const last = marks[marks.length - 1];
  if (marks.length > 1) return marks[0] !== last ? last : last === '.' ? ',' : '.';
  return cell.exponent === '' && GROUPED[last].test(cell.digits) ? undefined : last;
}

/** NaN if it is no number with that decimal mark. */
export function valueOf({ text, digits, exponent, label }: Cell & { kind: 'number' }, mark: DecimalMark): number {
  if (text.includes(':') && label === undefined) return Number(digits);
  if (mark === '.' && !digits.includes(',')) return Number(digits + exponent);
  const other = mark === '.' ? ',' : '.';
  if (digits.includes(other) && !GROUPED[other].test(digits)) return NaN;
  return Number(digits.replaceAll(other, '').replace(',', '.') + exponent);
}
