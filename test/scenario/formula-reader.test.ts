import { expect } from 'chai';
import jsep from 'jsep';
import { LIMITS } from '../../src/core/basics/limits.js';
import { parseFormula } from '../../src/core/formula/parse-formula.js';

/** With every bracket written out. */
function spelt(node) {
  if (node.kind === 'binary') return `(${spelt(node.a)} ${node.operator} ${spelt(node.b)})`;
  if (node.kind === 'unary') return `${node.operator}(${spelt(node.a)})`;
  if (node.kind === 'state') return `${node.name}[${JSON.stringify(node.body)}]`;
  return node.problem ?? String(node.value ?? node.name ?? 't');
}

describe('reading a formula', () => {
  const MEANINGS = {
    '-a^2': 'negate((a ^ 2))',
    '(-a)^2': '(negate(a) ^ 2)',
    '2^3^2': '(2 ^ (3 ^ 2))',
    '2^-1*3': '((2 ^ negate(1)) * 3)',
    'a - b - c * d / f + g': '(((a - b) - ((c * d) / f)) + g)',
    '2 * +3 - -.5e1': '((2 * 3) - negate(5))',
    'sin (t) ^ 2\n+ pi': `((sin(t) ^ 2) + ${Math.PI})`,
    'max(0,5)': '(0 max 5)',
    'angle - angle[ 1 ]': '(angle[7] - angle[1])',
    'position[cart-0] / position["my ] cart"]': '(position["cart-0"] / position["my ] cart"])',
    "velocity['1'] + velocity[my cart]": '(velocity["1"] + velocity["my cart"])',
    'omega * true * this': '((omega * true) * this)',
  };
  for (const [text, meaning] of Object.entries(MEANINGS))
    it(`takes ${JSON.stringify(text)}`, () => expect(spelt(parseFormula(text, 7))).to.equal(meaning));

  // prettier-ignore
  const MISTAKES = [
    ['', 1, 'empty'], ['gain**2', 5, 'did you mean ^?'], ['sin x', 5, 'write sin(x)'], ['2 angle', 3, 'write *'],
    ['2angle', 2, 'write *'], ['gain(1 + t)', 1, 'write gain * (…)'], ['1 + ln(t)', 5, 'did you mean log?'],
    ['theta', 1, 'did you mean angle?'], ['-omega', 2, 'did you mean angularVelocity?'], ['Gain', 1, 'did you mean gain?'],
    ['angel[1]', 1, 'did you mean angle?'], ['other', 1, 'give it a value in parameters'], ['1 − t', 3, 'did you mean -?'],
    ['2×t', 2, 'did you mean *?'], ['2*π', 3, 'did you mean pi?'], ['t²', 2, 'did you mean ^2?'], ['0,5*t', 2, 'decimal point'],
    ['sin(0,5)', 1, 'decimal point'], ['min(t)', 1, 'min takes 2 values, not 1'], ['max(1 2)', 7, 'operator is missing'],
    ['constructor', 1, 'reserved'], ['1+__proto__', 3, 'reserved'], ['toString(1)', 1, 'no function'], ['2*(1+t', 3, 'not closed'],
    ['t)', 2, 'closes nothing'], ['t +', 4, 'missing at the end'], ['()', 2, 'missing before )'], ['1e999', 1, 'too large'],
    ['1.2.3', 1, 'not a number'], ['t > 1', 3, 'sign, min or max'], ['t;1', 2, 'no meaning'], ['1\u00a0+ t', 2, 'U+00A0'],
    ['angle[]', 6, 'id is missing'], ['angle[1', 6, 'not closed'], ['Math.sin(t)', 5, 'sin(angle)'], ['sin', 1, 'is a function'],
  ] as const;
  for (const [text, column, words] of MISTAKES) {
    it(`refuses ${JSON.stringify(text)} at column ${column}`, () => {
      const { problem } = parseFormula(text, 0, { parameters: ['gain'], problemOfReading: () => undefined });
      expect(problem)
        .to.match(new RegExp(`^column ${column}: `))
        .and.include(words);
    });
  }

  it('holds to its limits on length and depth', () => {
    const { formulaDepth, formulaLength } = LIMITS;
    const nestings = [
      (n) => `${'('.repeat(n)}t${')'.repeat(n)}`,
      (n) => `${'-'.repeat(n)}t`,
      (n) => `${'t^'.repeat(n)}t`,
    ];
    for (const nested of nestings) {
      expect(parseFormula(nested(formulaDepth), 0)).to.have.property('kind');
      expect(parseFormula(nested(formulaDepth + 1), 0).problem).to.include(`at most ${formulaDepth} deep`);
    }
    const longest = `${'t+'.repeat(formulaLength / 2 - 1)}10`;
    expect(parseFormula(longest, 0)).to.have.property('kind');
    expect(parseFormula(`${longest}0`, 0).problem).to.include(`at most ${formulaLength} characters`);
    expect(parseFormula('('.repeat(1e6), 0).problem).to.include('characters');
  });

  it("leaves the parser's settings to its other users", () => {
    expect(jsep('a + b ^ c')).to.include({ operator: '^' });
  });
});
