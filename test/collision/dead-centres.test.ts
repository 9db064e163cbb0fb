// Round numbers put contacts where a lever is 0: tangent floors, walls and pegs, and cranks at their dead centres.
import { expect } from 'chai';
import { anglesOf, bounce, expectAllClose, points, velocitiesOf } from '../support/contact-scenes.js';
import { seededRandom } from '../support/random.js';

const floorAt = (y) => ({ vertices: points([-5000, y], [5000, y]) });
const wallAt = (x) => ({ vertices: points([x, -5000], [x, 5000]) });

/** Layouts whose bodies touch at one point of the swing, and never overlap. The pivot is at (0, 50). */
const TANGENT_LAYOUTS = {
  floor: (bob, reach) => ({ pendulums: [bob], obstacles: [floorAt(50 - reach)] }),
  'a box of walls': (bob, reach) => ({
    pendulums: [bob],
    obstacles: [floorAt(50 - reach), floorAt(50 + reach), wallAt(reach), wallAt(-reach)],
  }),
  peg: (bob, reach) => ({ pendulums: [bob], obstacles: [{ vertices: points([0, 50 - reach - 3]), radius: 3 }] }),
  'peg inside the arc': (bob, reach) => ({
    pendulums: [bob],
    obstacles: [{ vertices: points([0, 50 - reach + 2 * bob.radius]) }],
  }),
  'peg at 3, 4, 5': (bob, reach) => ({
    pendulums: [bob],
    obstacles: [{ vertices: points([0.6 * reach, 50 - 0.8 * reach]) }],
  }),
  'another bob on its pivot': (bob, reach) => ({
    pendulums: [bob, { pivotX: 0, pivotY: 50, length: reach + 2, angle: -0.2 }],
  }),
  'a hanging bob on its pivot': (bob, reach) => ({
    pendulums: [bob, { pivotX: 0, pivotY: 50, length: reach + 2, mass: 5 }],
  }),
  'floor, for a rod with drag': (bob, reach) => ({
    pendulums: [{ ...bob, rodMass: 1, drag: 0.01 }],
    obstacles: [floorAt(50 - reach)],
  }),
  'floor, from a free cart': (bob, reach) => ({
    carts: [{ id: 'cart', mass: 2, velocity: 10 }],
    pendulums: [{ ...bob, cart: 'cart' }],
    obstacles: [floorAt(50 - reach)],
  }),
  'floor, from a servo': (bob, reach) => ({
    carts: [{ id: 'cart', velocity: 10, shakeX: 1, shakeFrequency: 2 }],
    pendulums: [{ ...bob, cart: 'cart' }],
    obstacles: [floorAt(50 - reach)],
  }),
};

describe('a frictionless contact that does not close', () => {
  for (const [name, layoutOf] of Object.entries(TANGENT_LAYOUTS)) {
    it(`takes no energy and changes no motion: ${name}`, () => {
      for (let seed = 0; seed < 40; seed++) {
        const random = seededRandom(seed);
        const [length, radius] = [random.pick([10, 25, 50, 100, 1000]), random.pick([0.5, 1, 2])];
        const start = random.pick(
          [0.001, 0.1, 0.5, 1, 2, 3].map((angle) => ({ angle })).concat({ angularVelocity: 200 }),
        );
        const layout = layoutOf({ pivotX: 0, pivotY: 50, length, radius, ...start }, length + radius);
        const scenario = { ...layout, restitution: random.pick([0, 0.5, 1]) };
        const seconds = start.angle ? 4 : 0.2;
        const touched = bounce(scenario).to(seconds).state();
        const free = bounce({ ...scenario, onCollision: 'pass-through' })
          .to(seconds)
          .state();
        const { collisionCount, warnings, energy } = touched;
        expect([collisionCount, warnings, energy.impactLoss, energy.restingLoss], JSON.stringify(scenario)).to.eql([
          0,
          [],
          0,
          0,
        ]);
        expectAllClose(anglesOf(touched), anglesOf(free), 1e-9);
        expectAllClose(velocitiesOf(touched), velocitiesOf(free), 1e-9);
      }
    });
  }

  it('lets a bob graze a wall while its cart is pressed against an end stop', () => {
    const pendulum = { pivotX: 0, angle: 2 };
    const carts = [{ id: 'cart', mass: 1, force: -100, minPosition: 0 }];
    const held = bounce({ carts, pendulums: [{ ...pendulum, cart: 'cart' }], obstacles: [wallAt(52)] }).to(0.3);
    expect(held.collisions).to.eql([]);
    expectAllClose(
      anglesOf(held.state()),
      anglesOf(
        bounce({ pendulums: [pendulum] })
          .to(0.3)
          .state(),
      ),
      1e-3,
    );
  });

  it('lets the default pendulum swing on over a floor that it grazes', () => {
    const { pendulums } = bounce({ pendulums: [{ angle: 0.5 }], obstacles: [floorAt(-2)] })
      .to(5)
      .state();
    expect(pendulums[0].angle).to.be.closeTo(-0.4911, 1e-4);
  });
});

describe('a bob that is a bare point or segment', () => {
  for (const vertices of [[], points([0, 0], [0, 4])]) {
    it(`grazes a tangent floor or peg, with ${vertices.length} vertices`, () => {
      for (const obstacle of [floorAt(0), { vertices: points([0, -3]), radius: 3 }]) {
        for (const start of [{ angle: 0.001 }, { angle: 0.5 }, { angularVelocity: 1 }]) {
          const pendulums = [{ radius: 0, vertices, ...start }];
          const touched = bounce({ restitution: 0, pendulums, obstacles: [obstacle] }).to(3);
          expect(touched.collisions).to.eql([]);
          expectAllClose(anglesOf(touched.state()), anglesOf(bounce({ pendulums }).to(3).state()), 1e-9);
        }
      }
    });
  }
});

describe('a contact near a dead centre', () => {
  for (const [angle, raisedCm] of [
    [0.5, 1e-8],
    [0.01, 1e-4],
    [0.002, 1e-6],
  ]) {
    it(`is a collision, and bounces, where a floor is ${raisedCm} cm too high for a swing of ${angle} rad`, () => {
      const run = bounce({ pendulums: [{ angle }], obstacles: [floorAt(-2 + raisedCm)] }).to(3);
      const { energy, pendulums } = run.state();
      expect(run.collisions.length).to.be.within(4, 6);
      expect(pendulums[0].angle).to.be.above(0);
      expect((energy.kinetic + energy.potential) / energy.initial).to.be.closeTo(1, 1e-6);
    });
  }

  it('lets a crank slide through while its rough cart turns back', () => {
    const { pendulums, energy } = bounce({
      restitution: 0,
      carts: [{ id: 'c', mass: 1, position: 88, friction: 2, force: 8 }],
      pendulums: [{ cart: 'c', mass: 0.1, angle: -0.9272952180016123 }],
      obstacles: [wallAt(50)],
    })
      .to(1.2)
      .state();
    expect(pendulums[0].angle).to.be.closeTo(-1.3514, 5e-4);
    expect(energy.restingLoss).to.be.below(1e-5);
  });
});
