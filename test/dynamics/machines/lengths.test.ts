import { expect } from 'chai';
import { unaccountedJoulesOf } from '../../../src/core/model/energy-terms.js';
import { wall } from '../../support/contact-scenes.js';
import { EngineRun } from '../../support/engine.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const G = 981;
const start = (pendulum, rest = {}) =>
  EngineRun.start({ onCollision: 'bounce', pendulums: [pendulum].flat(), ...rest });
const bobAt = (run, seconds, id = 0) => run.to(seconds).state().pendulums[id];
const STRING = { string: true, length: 100 };

describe('a string', () => {
  it('has the tension that its weight and its speed call for, and none while it is slack', () => {
    const run = start({ ...STRING, mass: 2, angle: 1 });
    for (const seconds of [0, 0.3, 0.505]) {
      const { angle, tension } = bobAt(run, seconds);
      expect(tension).to.be.closeTo(2 * 9.81 * (3 * Math.cos(angle) - 2 * Math.cos(1)), 1e-11);
    }
    expect(bobAt(start({ ...STRING, stretch: -50 }), 0.1).tension).to.equal(0);
  });

  for (const offsetRad of [0, 1e-13, 1e-10, 1e-8, 1e-5, 1e-2]) {
    it(`lets its bob fall freely past the pivot, from ${offsetRad} rad off the top`, () => {
      const run = start({ ...STRING, angle: Math.PI - offsetRad, damping: 0.5 }, { obstacles: [wall('near', 5)] });
      const { x, y } = bobAt(run, 0.6);
      expect(x).to.be.closeTo(100 * Math.sin(offsetRad), 1e-7);
      expect(y).to.be.closeTo(100 + 100 * Math.cos(offsetRad) - (G * 0.36) / 2, 1e-7);
      expect(run.to(1).state().energy.snapLoss).to.be.closeTo(9.81 * 2 * Math.cos(offsetRad) ** 3, 1e-7);
    });
  }

  it('lets a bob jump from its pivot', () => {
    const run = start({ ...STRING, stretch: -100, angle: 1, stiffness: 50 });
    expect(bobAt(run, 0.4).y).to.be.closeTo(100 - (G * 0.16) / 2, 1e-7);
    expect(bobAt(run, 0.4).x).to.be.closeTo(0, 1e-7);
  });

  it('bounces its bob to rest in a finite time, with no collision', () => {
    const state = start({ ...STRING, stretch: -10, snapRestitution: 0.8 })
      .to(2)
      .state();
    expect(state.pendulums[0]).to.include({ stretch: 0, stretchVelocity: 0 });
    expect(state.energy.snapLoss).to.be.closeTo(0.981, 1e-12);
    expect(state.collisionCount).to.equal(0);
  });

  it('passes a hit on as a rod does, while that keeps it taut', () => {
    const end = (string) =>
      start([
        { length: 100, angle: -0.3 },
        { string, pivotX: 3, pivotY: 97.5, length: 100 },
      ])
        .to(0.9)
        .state();
    expect(end(true).collisionCount).to.equal(1);
    for (const id of [0, 1]) expect(end(true).pendulums[id].angle).to.be.closeTo(end(false).pendulums[id].angle, 1e-12);
  });

  it('goes slack when its bob is knocked upward', () => {
    const run = start([
      { length: 100, angle: -0.5 },
      { ...STRING, pivotX: 3, pivotY: 102.5 },
    ]);
    const { time } = run.to(0.7).collisions[0];
    expect(
      bobAt(
        start([
          { length: 100, angle: -0.5 },
          { ...STRING, pivotX: 3, pivotY: 102.5 },
        ]),
        time + 0.01,
        1,
      ).stretch,
    ).to.be.below(-0.1);
    expectBalanced(run.state());
  });

  it('lowers its bob onto a floor, which then takes the weight', () => {
    const floor = { vertices: [-50, 50].map((x) => ({ x, y: -5 })) };
    const state = start({ ...STRING, hoistSpeed: 5 }, { obstacles: [floor], restitution: 0 })
      .to(2)
      .state();
    expect(state.pendulums[0].y).to.be.closeTo(-3, 1e-9);
    expect(state.pendulums[0]).to.include({ tension: 0 });
    expect(state.pendulums[0].stretch).to.be.closeTo(-7, 1e-9);
    expect(state.warnings).to.deep.equal([]);
    expectBalanced(state);
  });

  it('counts a wall that its bob leans on in its tension', () => {
    const angle = -Math.asin(0.6);
    const bob = bobAt(start({ ...STRING, angle }, { obstacles: [wall('wall', -58)], restitution: 0 }), 0.5);
    expect(bob.tension).to.be.closeTo(9.81 / 0.8, 1e-6);
  });
});

describe('a peg', () => {
  const topAfter = (pegs) => {
    const run = start({ ...STRING, angle: -0.5 }, { pegs });
    let top = 0;
    for (let ms = 500; ms < 1100; ms += 2) top = Math.max(top, bobAt(run, ms / 1000).y);
    return top;
  };

  it('leaves the bob its height, also among others in line and on a curve', () => {
    const curve = Array.from({ length: 30 }, (_, place) => ({ x: 0.004 * place * place, y: 90 - place }));
    for (const pegs of [[{ x: 0, y: 50 }], [70, 40, 55].map((y) => ({ x: 0, y })), curve])
      expect(topAfter(pegs)).to.be.closeTo(100 * (1 - Math.cos(0.5)), 1e-3);
  });

  it('is reported while it holds the string, and cannot be taken away then', () => {
    const events = [0.7, 1.5].map((time) => ({ time, removePeg: { peg: 'nail' } }));
    const run = start({ ...STRING, angle: -0.5 }, { pegs: [{ id: 'nail', x: 0, y: 50 }], events });
    expect(bobAt(run, 0.8).wraps).to.deep.equal([{ x: 0, y: 50 }]);
    expect(bobAt(run, 2.7)).not.to.have.property('wraps');
    expect(run.simulation.events.get(1).record.reason).to.include('is caught on peg "nail"');
    expect(run.simulation.events.get(2).record.status).to.equal('executed');
  });

  it('winds a string round two, and keeps the speed', () => {
    const run = start(
      { ...STRING, gravity: 0, angle: -1, angularVelocity: 2 },
      { pegs: [60, 50].map((y, x) => ({ x, y })) },
    );
    const { wraps, angularVelocity } = bobAt(run, 1.7);
    expect(wraps).to.have.lengthOf(2 + 1);
    expect(angularVelocity * (60 - 2 * Math.sqrt(101))).to.be.closeTo(200, 1e-9);
  });

  it('lets go at a stop-and-reset', () => {
    const rest = { pegs: [{ x: 0, y: 50 }], obstacles: [wall('wall', 20)], onCollision: 'stop-and-reset' };
    const run = start({ ...STRING, angle: -0.5 }, rest).to(1.5);
    expect(run.collisions[1].time).to.be.closeTo(2 * run.collisions[0].time, 1e-9);
  });
});

describe('a hoist', () => {
  it("keeps a weightless sway's angular momentum, and reports the length that is left", () => {
    const bob = bobAt(start({ length: 100, gravity: 0, angularVelocity: 1, hoistSpeed: -10 }), 5);
    expect(bob.length).to.be.closeTo(50, 1e-11);
    expect(bob.angularVelocity).to.be.closeTo(4, 1e-11);
    expect(bob.tension).to.be.closeTo(8, 1e-10);
  });

  it('does the work of lifting', () => {
    const events = [
      { time: 0, set: { pendulum: 0, hoistSpeed: -20 } },
      { time: 2, set: { pendulum: 0, hoistSpeed: 0 } },
    ];
    const state = start({ length: 100, mass: 3 }, { events }).to(3).state();
    expect(state.energy.servoWork).to.be.closeTo(3 * 9.81 * 0.4, 1e-12);
    expect(state.energy.eventWork).to.be.closeTo(0, 1e-12);
  });

  for (const angle of [0, 0.1]) {
    it(`says so when it runs out of rope, with a sway of ${angle} rad`, () => {
      const run = start({ length: 100, angle, hoistSpeed: -30 });
      expect(() => run.to(4)).to.throw('the hoist of pendulum 0 has run out of rope');
      expect(run.state().time).to.be.closeTo(100 / 30, 1 / 30);
    });
  }

  it('moves no bob when its pump gets a new frequency', () => {
    const events = [{ time: 0.77, set: { pendulum: 0, pumpFrequency: 3 } }];
    const heightWith = (rest) => bobAt(start({ pump: 5, pumpFrequency: 1 }, rest), 0.77).y;
    expect(heightWith({ events })).to.be.closeTo(heightWith({}), 1e-12);
  });
});

describe('an elastic rod', () => {
  it('bobs at its own frequency', () => {
    const bob = bobAt(start({ stiffness: 100, mass: 1 }), 1.234);
    expect(bob.stretch).to.be.closeTo(9.81 * (1 - Math.cos(12.34)), 1e-11);
    expect(bob.tension).to.be.closeTo(bob.stretch, 1e-11);
  });

  it('is named when it is too stiff to follow', () => {
    expect(() => start({ stiffness: 1e9, mass: 1e-3 }).to(1)).to.throw('pendulum 0, with stiffness 1000000000');
  });
});

describe('a string among other parts', () => {
  const pegs = [{ x: 0, y: 50 }];
  /** A kilogram's weight over the 2e-8 cm that a bob skips at its pivot, and rounding. */
  const PASSAGE_JOULES = 9.81 * 2e-10 + 1e-10;

  for (const lock of [{ friction: 5 }, { minAngle: 0 }])
    it(`catches on a peg at no cost, above a joint with ${Object.keys(lock)}`, () => {
      const run = start(
        [
          { ...STRING, angle: -0.5 },
          { parent: 0, length: 30, angle: -0.5, ...lock },
        ],
        { pegs },
      );
      expectBalanced(run.to(2).state());
    });

  it('feels no friction while it is slack', () => {
    const flownWith = (friction) => bobAt(start({ ...STRING, angle: 2.5, friction }), 0.4);
    expect(flownWith(0.5).x).to.be.closeTo(flownWith(0).x, 1e-9);
    expect(flownWith(0.5).y).to.be.closeTo(flownWith(0).y, 1e-9);
    const state = start({ ...STRING, angle: Math.PI, friction: 0.5 })
      .to(3)
      .state();
    expect(state.energy.frictionLoss).to.be.closeTo(0, 1e-9);
    expect(unaccountedJoulesOf(state.energy)).to.be.closeTo(0, PASSAGE_JOULES);
  });

  it('carries no motor, from the start or by an edit', () => {
    const below = { parent: 0, motor: { resistance: 1, torqueConstant: 0.1 } };
    expect(() => start([STRING, below])).to.throw('a string, which cannot take the torque');
    const events = [{ time: 1, set: { pendulum: 0, string: true } }];
    expect(bobAt(start([{}, below], { events }), 2)).not.to.have.property('string');
    expect(bobAt(start([{}, { parent: 0 }], { events }), 2)).to.have.property('string');
  });

  it('does not slip out of its limits through its pivot', () => {
    const run = start({ ...STRING, angle: 2, minAngle: 2, maxAngle: 2.5 });
    expect(() => run.to(3)).to.throw('past a joint limit');
  });

  it('is straight again once its stretch is set', () => {
    const events = [{ time: 0.8, set: { pendulum: 0, stretch: -70 } }];
    const run = start({ ...STRING, angle: -0.5 }, { pegs, events });
    expect(bobAt(run, 0.79).wraps).to.have.length(1);
    expect(bobAt(run, 0.8).wraps ?? []).to.have.length(0);
    expectBalanced(run.to(3).state());
  });

  it('falls back onto the peg that it is caught on, and stays caught', () => {
    const run = start(
      { ...STRING, angle: -Math.acos(1 - (0.2 * (2 + Math.sqrt(3))) / 2) },
      { pegs: [{ x: 0, y: 20 }] },
    );
    let before = bobAt(run, 0);
    for (let tick = 1; tick < 360; tick++) {
      const bob = bobAt(run, tick / 120);
      expect(Math.hypot(bob.x - before.x, bob.y - before.y)).to.be.below(4);
      before = bob;
    }
    expect(unaccountedJoulesOf(run.state().energy)).to.be.closeTo(0, PASSAGE_JOULES);
  });

  it('names the peg that a hoist draws its bob up to', () => {
    const run = start({ ...STRING, angle: -1.3, damping: 6, hoistSpeed: -20 }, { pegs: [{ x: -40, y: 80 }] });
    expect(() => run.to(6)).to.throw('drawn its bob up to a peg');
  });

  it('is reset to within the length and the limits that it has by then', () => {
    const events = [{ time: 0.1, set: { pendulum: 0, length: 30, stretch: 0, angle: 0, maxAngle: 0.2 } }];
    const run = start({ ...STRING, stretch: -60, angle: 1 }, { events });
    const { world } = run.to(0.15).simulation;
    world.returnHome();
    expect(run.state().pendulums[0]).to.include({ stretch: -30, angle: 0.2 });
  });
});
