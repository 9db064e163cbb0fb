const cell = (value) =>
  String(value ?? '')
    .replace(/\s*\n\s*/g, ' ')
    .replaceAll('|', '\\|');

export const code = (text) => `\`${text}\``;
export const codes = (texts) => texts.map(code).join(', ');
export const capitalised = (text) => text.replace(/^[a-z](?![a-z]*[A-Z])/, (letter) => letter.toUpperCase());

/** Columns that are empty in every row are left out. */
export function table(headings, rows) {
  const used = headings.flatMap((_, at) => (rows.some((row) => cell(row[at]) !== '') ? [at] : []));
  const line = (row) => `| ${used.map((at) => cell(row[at])).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export function number(value) {
  const [digits, power] = value.toExponential().split('e').map(Number);
  if (Math.abs(digits) !== 1 || Math.abs(power) < 6) return value.toLocaleString('en', { maximumFractionDigits: 9 });
  return `${digits < 0 ? '-' : ''}10${String(power).replace(/./g, (sign) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[sign] ?? '⁻')}`;
}
