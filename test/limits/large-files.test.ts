import { expect } from 'chai';
import { parseRuns } from '../../src/lab/recordings/recording.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';

const listOf = (count, itemAt) => Array.from({ length: count }, (_, index) => itemAt(index));
const ROWS = listOf(12, (index) => `${index / 10},${index / 100}`).join('\n');

describe('a file that would take long to read', () => {
  for (const [name, textOf, message] of [
    ['2,000,000 columns', () => `${'1,'.repeat(2e6)}\n${ROWS}`, /^f:1: it has 4000000 characters.* 1000 columns$/],
    ['many lines of 2,000 columns', () => `${'1,'.repeat(2000)}\n`.repeat(2000), /^f:1: it has 2000 columns/],
    ['200,000 spaces in a heading', () => `t,a${' '.repeat(2e5)}b\n${ROWS}`, /^f:1: it has 200004 characters/],
    ['50,000 spaces in a heading', () => `t,a${' '.repeat(5e4)}b\n${ROWS}`, /heading of column 2 has 50002/],
    ['too many cells', () => `${ROWS}\n${`${','.repeat(999)}\n`.repeat(10_001)}`, /more than 10000000 cells/],
    ['too many lines that end in CR', () => '1,2\r'.repeat(500_001), /more than 500000 lines/],
  ]) {
    it(`is refused as a recording with ${name}`, () => {
      expect(() => parseRuns(textOf(), 'f', {})).to.throw(message);
    });
  }

  for (const [name, lines, message] of [
    [
      'a chain of merges',
      ['- &a0 {}', ...listOf(10_000, (index) => `- &a${index + 1} { k${index}: 1, <<: *a${index} }`)],
      /^f:103: .*more than 100 fields/,
    ],
    [
      'many merges of a wide object',
      [`- &a {${listOf(20_000, (index) => `k${index}: 1`)}}`, ...listOf(200, () => '- { <<: { <<: { <<: *a } } }')],
      /^f:2: .*more than 100 fields/,
    ],
    [
      'too many vertices in aliases',
      [
        `- &a { Vertices: [${listOf(64, (index) => `{ x: ${index}, y: ${index ** 2} }`)}] }`,
        ...listOf(24_999, () => '- *a'),
      ],
      /^f: its shapes have 1600000 vertices; at most 1000000 are allowed$/,
    ],
    ['a long key', [`{ "length${'_'.repeat(1000)}": 1 }`], /at most 1000 characters/],
  ]) {
    it(`is refused as a scenario with ${name}`, () => {
      expect(() => parseScenario(lines.join('\n'), 'f')).to.throw(message);
    });
  }
});
