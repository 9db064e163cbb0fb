import { expect } from 'chai';
import { ActiveSetSolver } from '../../src/core/collision/solve/active-set.js';
import { Bodies } from '../../src/core/dynamics/bodies/bodies.js';
import { expectAllClose } from '../support/contact-scenes.js';
import { resolveScenario } from '../support/engine.js';
import { seededRandom } from '../support/random.js';

/** Bodies whose inertias are the masses, in slots from 0, and then a fixed one. */
function solverFor(masses) {
  const bodies = new Bodies();
  const { pendulums } = resolveScenario({ pendulums: masses.map((mass) => ({ mass, length: 1 })) });
  for (const pendulum of pendulums) bodies.putPendulum(pendulum, 0);
  bodies.addObstacle({ id: 'wall', vertices: [{ x: 0, y: 0 }], radius: 0 }, 0);
  return new ActiveSetSolver(bodies);
}

const rowOf = (a, b, leverA, leverB, residual) => ({ a, b, leverA, leverB, residual, multiplier: 0, change: 0 });

/** Works the residuals out afresh from the multipliers, so as not to rely on the solver's own. */
function expectSolved(masses, rows, freeResiduals, label) {
  const turns = [...masses.map(() => 0), 0];
  for (const { a, b, leverA, leverB, multiplier } of rows) {
    turns[a] += (leverA * multiplier) / masses[a];
    turns[b] += (leverB * multiplier) / (masses[b] ?? Infinity);
  }
  rows.forEach(({ a, b, leverA, leverB, multiplier, residual }, index) => {
    const actual = freeResiduals[index] + leverA * turns[a] + leverB * turns[b];
    expect(multiplier, label).to.be.at.least(0);
    expect(actual, label).to.be.within(-1e-8, multiplier > 0 ? 1e-8 : Infinity);
    expect(residual, label).to.be.closeTo(actual, 1e-8);
  });
}

describe('the active-set solver', () => {
  for (const [name, rowsPerLink, hasWall] of [
    ['chains', 1, false],
    ['chains with redundant rows and a wall', 3, true],
  ]) {
    it(`meets complementarity on random ${name}, cold and warm`, () => {
      for (let seed = 0; seed < 200; seed++) {
        const random = seededRandom(seed);
        const masses = Array.from({ length: 2 + random.below(12) }, () => 1000 ** random());
        const velocities = [...masses.map(() => random.between(-1, 1)), 0];
        const speedOf = ({ a, b, leverA, leverB }) => leverA * velocities[a] + leverB * velocities[b];
        const rows = masses
          .slice(hasWall ? 0 : 1)
          .flatMap((_, a) =>
            Array.from({ length: 1 + random.below(rowsPerLink) }, () =>
              rowOf(a, a + 1, -random.between(0.8, 1.2), random.between(0.8, 1.2), 0),
            ),
          );
        const solver = solverFor(masses);
        for (const start of ['cold', 'warm']) {
          const before = rows.map((row) => (start === 'cold' ? 0 : speedOf(row)));
          for (const slot of masses.keys()) velocities[slot] += random.between(-0.5, 0.5);
          rows.forEach((row, index) => (row.residual += speedOf(row) - before[index]));
          solver.solve(rows, 1e-10);
          expectSolved(masses, rows, rows.map(speedOf), `seed ${seed}, ${start}`);
        }
      }
    });
  }

  it('solves a pressed chain at once, and a solved one not at all', () => {
    const solver = solverFor([1, 1, 1, 1]);
    const rows = [-1, 0, 0].map((residual, a) => rowOf(a, a + 1, -1, 1, residual));
    solver.solve(rows, 1e-12);
    solver.solve(rows, 1e-12);
    expectAllClose(
      rows.map(({ multiplier }) => multiplier),
      [0.75, 0.5, 0.25],
      1e-12,
    );
    expect(solver.linearSolveCount).to.equal(1);
  });

  it('gives repeated rows the total of one', () => {
    const rows = [0, 1, 2].map(() => rowOf(0, 1, -1, 1, -1));
    solverFor([1, 1]).solve(rows, 1e-12);
    expectSolved([1, 1], rows, [-1, -1, -1], 'repeated');
    expect(rows.reduce((sum, { multiplier }) => sum + multiplier, 0)).to.be.closeTo(0.5, 1e-12);
  });

  it('leaves alone a row whose normal passes through the pivot', () => {
    const rows = [rowOf(0, 2, 0, 5, -1), rowOf(0, 1, -1, 1, -1)];
    solverFor([1, 1]).solve(rows, 1e-12);
    expect(rows.map(({ multiplier }) => multiplier)).to.deep.equal([0, 0.5]);
  });
});
