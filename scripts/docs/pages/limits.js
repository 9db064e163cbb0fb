import { KEPT, LIMITS, LISTED } from '../../../src/core/basics/limits.ts';
import { MOST } from '../../../src/lab/recordings/limits.ts';
import { commentedMembers } from '../comments.js';
import { number, table } from '../markdown.js';

const SOURCE = 'src/core/basics/limits.ts';

function bytes(count) {
  const power = Math.min(3, Math.floor(Math.log2(count) / 10));
  return `${count / 1024 ** power} ${['bytes', 'KiB', 'MiB', 'GiB'][power]}`;
}

function tablesOf(path, declared, values, firstHeading) {
  const sections = [];
  for (const { name, comment, heading } of commentedMembers(path, declared)) {
    if (heading || sections.length === 0) sections.push({ heading: heading ?? firstHeading, rows: [] });
    sections.at(-1).rows.push([comment, (name.endsWith('Bytes') ? bytes : number)(values[name])]);
  }
  return sections.flatMap(({ heading, rows }) => [`## ${heading}`, table(['What', 'At most'], rows)]);
}

export default () => [
  '# Limits',
  ...tablesOf(SOURCE, 'LIMITS', LIMITS),
  ...tablesOf(SOURCE, 'KEPT', KEPT, 'Kept for a simulation'),
  ...tablesOf(SOURCE, 'LISTED', LISTED, 'Listed in one reply'),
  ...tablesOf('src/lab/recordings/limits.ts', 'MOST', MOST, 'A recording'),
];
