import { expect } from 'chai';
import { factorise, holdingForce, solve } from '../../../src/dynamics/general/mass-matrix.js';
import { scratch } from '../../../src/dynamics/general/scratch.js';
import { expanderOf } from '../../../src/dynamics/general/series/expanders.js';
import { expandByLoops } from '../../../src/dynamics/general/series/expansion.js';
import { firstNegative, productIntegral } from '../../../src/dynamics/general/series/polynomial.js';
import { expandWaves } from '../../../src/dynamics/general/series/waves.js';
import { Structure } from '../../../src/dynamics/general/structure.js';
import { expectAllClose } from '../../support/contact-scenes.js';
import { EngineRun } from '../../support/engine.js';

/** The scene's first mechanism, posed in the scratch. */
function posed(scenario) {
  const { bodies } = EngineRun.start({ onCollision: 'pass-through', ...scenario }).simulation.world;
  const [{ slots, parts }] = bodies.allAssemblies();
  const structure = new Structure(bodies, slots, parts);
  for (const { index, slot, isCart, isServo, netForce, acceleration } of structure.coordinates) {
    scratch.velocity[index] = bodies.velocity[slot];
    scratch.sin[index] = isCart ? 0 : bodies.sin[slot];
    scratch.cos[index] = isCart ? 1 : bodies.cos[slot];
    scratch.steady[index] = isServo ? acceleration : netForce;
  }
  expandWaves(structure.coordinates, 7, 0.001);
  return structure;
}

describe('polynomials', () => {
  const first = (terms, seconds) => firstNegative(Float64Array.from(terms), terms.length, seconds);

  it('turn negative at their first root, however brief the dip', () => {
    expect(first([0.5 * 0.500001, -1.000001, 1], 1)).to.be.closeTo(0.5, 1e-9);
    expect(first([6, -11, 6, -1], 4)).to.be.closeTo(1, 1e-15);
    expect(first([0.2501, -1, 1], 1)).to.equal(Infinity);
    expect(first([6, -11, 6, -1], 0.9)).to.equal(Infinity);
  });

  it('go by their first term that is not 0', () => {
    expect(first([0, 0, 1, -2], 1)).to.be.closeTo(0.5, 1e-15);
    expect(first([0, 0, -1, 200], 1)).to.equal(0);
    expect(first([0, 0, 0], 1)).to.equal(Infinity);
  });

  it('have the integral of their product', () => {
    const series = Float64Array.from([1, 2, 3, 0, 1, 1]);
    expect(productIntegral(series, 0, series, 3, 3, 2)).to.be.closeTo(2 + 8 + 20 + 19.2, 1e-13);
  });
});

describe("a forest's mass matrix", () => {
  it('is solved with any joints locked, and gives the forces that lock them', () => {
    const { coordinates } = posed({
      carts: [{ id: 'cart', mass: 2 }],
      pendulums: [
        { cart: 'cart', angle: 0.3, rodMass: 1 },
        { parent: 0, angle: 1.1, length: 30 },
        { parent: 1, angle: -2, mass: 0.4 },
        { parent: 0, angle: 2.5, length: 20 },
      ],
    });
    const { sin, cos, solution } = scratch;
    const entry = (p, q) => {
      const [above, below] = p.index < q.index ? [p, q] : [q, p];
      const cosine = cos[p.index] * cos[q.index] + sin[p.index] * sin[q.index];
      return p === q ? p.inertia : below.index < above.end ? below.moment * above.length * cosine : 0;
    };
    const pushes = [3, -500, 700, 110, -90];
    for (let locks = 0; locks < 32; locks++) {
      const locked = coordinates.filter(({ index }) => (locks >> index) & 1);
      for (const each of coordinates) scratch.freedom[each.index] = locked.includes(each) ? 0 : 1;
      scratch.residual.set(pushes);
      factorise(coordinates, 0, 5);
      solve(coordinates, 0, 5);
      const forces = [...pushes];
      for (const joint of locked) {
        expect(solution[joint.index] + 0).to.equal(joint.parent ? solution[joint.parent.index] + 0 : 0);
        forces[joint.index] += holdingForce(joint);
        if (joint.parent) forces[joint.parent.index] -= holdingForce(joint);
      }
      const needed = coordinates.map((p) => coordinates.reduce((sum, q) => sum + entry(p, q) * solution[q.index], 0));
      expectAllClose(needed, forces, 1e-10);
    }
  });
});

describe('generated code', () => {
  const carts = [
    undefined,
    { mass: 2, force: 1, velocity: 5 },
    { mass: 2, damping: 0.3, velocity: 5 },
    { acceleration: 0.4, velocity: 5 },
    { acceleration: 0.4, shakeX: 1, shakeY: 2, shakeFrequency: 3 },
  ];
  const extras = [{}, { damping: 0.2, torque: 0.1 }, { driveTorque: 0.5, driveFrequency: 2, damping: 1 }];

  it('gives the bits of the loops', () => {
    for (const cart of carts) {
      const mount = cart ? { cart: 'cart' } : {};
      for (const [index, extra] of extras.entries()) {
        for (const second of [[], [{ parent: 0 }], ...(cart ? [[mount]] : [])]) {
          const structure = posed({
            carts: cart ? [{ id: 'cart', ...cart }] : [],
            pendulums: [
              { ...mount, ...extra, angle: 2, angularVelocity: 3, rodMass: 0.3 },
              ...second.map((held) => ({ ...held, ...extras[(index + 1) % 3], angle: -1, angularVelocity: 9 })),
            ],
          });
          const seriesOf = (expand, seconds) => {
            for (const series of [scratch.speeds, scratch.loadsX, scratch.loadsY]) series.fill(NaN);
            const terms = expand(scratch, structure, seconds);
            return structure.coordinates.map(({ at, isServo }) =>
              [scratch.speeds, ...(isServo ? [scratch.loadsX, scratch.loadsY] : [])].map((series) =>
                Array.from(series.subarray(at, at + terms), (term) => term + 0),
              ),
            );
          };
          expect(expanderOf(structure).name).to.equal('anonymous');
          for (const seconds of [1e-4, 1 / 60, 1])
            expect(seriesOf(expanderOf(structure), seconds)).to.deep.equal(
              seriesOf((_, ...rest: [Structure, number]) => expandByLoops(...rest), seconds),
            );
        }
      }
    }
  });
});
