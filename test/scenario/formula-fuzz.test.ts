// Any text is refused with a reason; or runs within the limit on work; or is halted by a message that names the formula.
import { expect } from 'chai';
import { PendulumError } from '../../src/core/basics/errors.js';
import { compareInstants, instantOf } from '../../src/core/basics/time.js';
import { FUNCTIONS_OF_ONE, FUNCTIONS_OF_TWO } from '../../src/core/formula/expression.js';
import { parseFormula } from '../../src/core/formula/parse-formula.js';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';
import { seededRandom } from '../support/random.js';

// prettier-ignore
const LEAVES = ['0', '1', '2', '0.5', '-3', '1e-3', '40', 'pi', 't', 'k', 'angle', 'angularVelocity', 'x', 'y[1]', 'stretch[1]', 'position[cart-0]', 'velocity["cart-0"]'];
// prettier-ignore
const NOISE = [...'()[]{},.;:?!"\'`\\$#%&|<>=~^*/+- \n\t\0e09_', '**', '−', 'π', '\u2028', '\ud83d', '😀', '1e999', 'constructor', '__proto__', 'this', 'null', '=>', '${', 'sin', '('.repeat(70), '9'.repeat(1000)];

function formulaOf(random, depth) {
  const inner = () => formulaOf(random, depth - 1);
  const roll = depth === 0 ? 0 : random.below(8);
  if (roll === 0) return random.pick(LEAVES);
  if (roll <= 2) return `${random.pick(FUNCTIONS_OF_ONE)}(${inner()})`;
  if (roll === 3) return `${random.pick(FUNCTIONS_OF_TWO)}(${inner()}, ${inner()})`;
  if (roll === 4) return `${random.pick(['-', ''])}(${inner()})`;
  return `${inner()} ${random.pick([...'++--**/^'])} ${inner()}`;
}

function damaged(random, text) {
  const at = random.below(text.length + 1);
  return text.slice(0, at) + random.pick(NOISE) + text.slice(at + random.below(3));
}

/** What the scene has to say of it, if it does not run to the end. */
function complaintOf(torque) {
  const end = instantOf(0.25);
  try {
    const engine = new LocalEngine({
      onCollision: 'pass-through',
      parameters: { k: 0.3 },
      carts: [{ mass: 2, velocity: 3 }],
      pendulums: [
        { angle: 0.4, angularVelocity: -2 },
        { cart: 'cart-0', angle: 1, stiffness: 80 },
      ],
      forces: [{ id: 'mine', pendulum: 0, torque }],
    });
    while (compareInstants(engine.simulation.now, end) < 0) engine.tickToward(end);
    const { pendulums, energy } = engine.simulation.state();
    for (const value of [pendulums[0].angle, pendulums[0].angularVelocity, ...Object.values(energy)])
      expect(Number.isFinite(value), torque).to.equal(true);
    return undefined;
  } catch (error) {
    if (!(error instanceof PendulumError)) throw new Error(`${torque}: ${error.message}`, { cause: error });
    return error.message;
  }
}

describe('random formulas', () => {
  it('are read, or refused with a column inside them', () => {
    const random = seededRandom(1);
    let refusedCount = 0;
    for (let round = 0; round < 10_000; round++) {
      let text = formulaOf(random, 3);
      expect(parseFormula(text, 0), text).to.have.property('kind');
      for (let cuts = 1 + random.below(3); cuts > 0; cuts--) text = damaged(random, text);
      const { problem } = parseFormula(text, 0);
      if (problem === undefined) continue;
      refusedCount++;
      expect(Number(/^column (\d+): \S/.exec(problem)?.[1]), text).to.be.within(1, text.length + 1);
    }
    expect(refusedCount).to.be.within(8000, 9990);
  });

  it('take products before sums, each from the left', () => {
    const random = seededRandom(2);
    const OPERATIONS = { '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b, '/': (a, b) => a / b };
    const valueOf = ({ value, operator, a, b }) =>
      value ?? (b ? OPERATIONS[operator](valueOf(a), valueOf(b)) : -valueOf(a));
    for (let round = 0; round < 500; round++) {
      const terms = Array.from({ length: 1 + random.below(4) }, () =>
        Array.from({ length: 1 + random.below(4) }, () => [random.pick([...'*/']), random.between(-9, 9)] as const),
      ).map((factors) => ({
        sign: random.pick([...'+-']),
        text: `1${factors.flat().join('')}`,
        value: factors.reduce((product, [operator, factor]) => OPERATIONS[operator](product, factor), 1),
      }));
      const text = `0${terms.map((term) => term.sign + term.text).join('')}`;
      const sum = terms.reduce((total, { sign, value }) => OPERATIONS[sign](total, value), 0);
      expect(valueOf(parseFormula(text, 0)), text).to.equal(sum);
    }
  });

  it('run, or are halted by name', () => {
    const random = seededRandom(3);
    const texts = Array.from({ length: 150 }, (_, round) => {
      const text = formulaOf(random, 1 + (round % 4));
      return round % 5 === 0 ? damaged(random, text) : text;
    });
    const complaints = texts.map((text) => [text, complaintOf(text)]).filter(([, complaint]) => complaint);
    const unnamed = complaints.filter(
      ([, complaint]) => !/^forces\[0\]\.torque is wrong at column|"mine"/.test(complaint),
    );
    expect(unnamed).to.eql([]);
    expect(complaints.length).to.be.within(30, 100);
  });
});
