import { expect } from 'chai';
import * as functions from '../../../src/core/basics/physics/elementary-functions.js';
import { heldJoulesOf } from '../../../src/core/model/energy-terms.js';
import { EngineRun } from '../../support/engine.js';
import { seededRandom } from '../../support/random.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const start = (scenario) => EngineRun.start({ onCollision: 'bounce', ...scenario });
/** With no gravity and an inertia of 1 kg·m², the torque is the angular acceleration. */
const rotor = (torque, fields = {}, rest = {}) =>
  start({ pendulums: [{ length: 100, gravity: 0, ...fields }], forces: [{ pendulum: 0, torque }], ...rest });
const bobAt = (run, seconds) => run.to(seconds).state().pendulums[0];

describe('the elementary functions', () => {
  it("agree with the platform's to a few units in the last place", () => {
    const random = seededRandom(1);
    const pairs = [
      [functions.exponential, Math.exp, 700],
      [functions.logarithm, Math.log, 1e300],
      [functions.arcTangent, Math.atan, 1e6],
      [functions.hyperbolicTangent, Math.tanh, 40],
    ];
    for (const [own, platform, most] of pairs) {
      for (let draw = 0; draw < 5000; draw++) {
        const x = random.pick([-1, 1]) * random.pick([3 * random(), most ** random.between(-1, 1)]);
        if (Number.isNaN(platform(x))) expect(own(x)).to.deep.equal(NaN);
        else expect(own(x) / platform(x), `${platform.name}(${x})`).to.be.closeTo(1, 5 * Number.EPSILON);
      }
      for (const x of [0, Infinity, -Infinity, NaN]) expect(own(x)).to.deep.equal(platform(x));
    }
  });
});

describe('a formula', () => {
  it('does what the field that it imitates does', () => {
    const fields = { angle: 1, damping: 0.3, drag: 0.1, driveTorque: 0.5, driveFrequency: 0.7 };
    const torque = '-0.25 * (0.3 + 0.1 * abs(angularVelocity)) * angularVelocity + 0.5 * cos(2 * pi * 0.7 * t)';
    const imitated = bobAt(start({ pendulums: [{ angle: 1 }], forces: [{ pendulum: 0, torque }] }), 10);
    expect(imitated.angle).to.be.closeTo(bobAt(start({ pendulums: [fields] }), 10).angle, 1e-11);
  });

  for (const [torque, work] of [
    ['exp(-((angle - 1) / 0.001)^2)', 0.001 * Math.sqrt(Math.PI)],
    ['tanh(1e4 * (angle - 1)) - tanh(1e4 * (angle - 1.01))', 0.02],
    ['1 / (1 + ((angle - 1) / 0.001)^20)', (0.002 * (Math.PI / 20)) / Math.sin(Math.PI / 20)],
    ['max(0, 0.001 - abs(angle - 1))', 1e-6],
    ['sqrt(max(0, 0.01 - (angle - 1)^2))', (Math.PI * 0.01) / 2],
    ['2^(-((angle - 1) * 100)^2)', 0.01 * Math.sqrt(Math.PI / Math.LN2)],
  ]) {
    it(`misses nothing of a bump that is narrower than a tick's swing: ${torque}`, () => {
      const state = rotor(torque, { angularVelocity: 7 }).to(0.3).state();
      expect(heldJoulesOf(state.energy) - 24.5).to.be.closeTo(work, 1e-11);
      expectBalanced(state);
    });
  }

  it('takes a root through 0, and from rest', () => {
    expect(bobAt(rotor('sqrt(t)'), 1).angularVelocity).to.be.closeTo(2 / 3, 1e-12);
    expect(bobAt(rotor('abs(t - 0.5)^1.5'), 1).angularVelocity).to.be.closeTo(0.8 * 0.5 ** 2.5, 1e-12);
    expect(bobAt(rotor('-sqrt(abs(angularVelocity))'), 1)).to.include({ angle: 0 });
  });

  it('takes a whole exponent from a parameter, and follows an event that sets it', () => {
    const events = [{ time: 1, setParameter: { parameter: 'n', value: 3 } }];
    const run = rotor('(t - 2)^n', {}, { parameters: { n: 2 }, events });
    expect(bobAt(run, 2).angularVelocity).to.be.closeTo(7 / 3 - 1 / 4, 1e-13);
    expect(run.state().parameters).to.deep.equal({ n: 3 });
  });

  for (const [when, fields] of [
    ['comes to rest', { angularVelocity: 1 }],
    ['starts at rest under a smaller torque', { torque: 0.5 }],
    ['is all but overcome', { torque: 0.999999, angularVelocity: 1e-6 }],
  ]) {
    it(`points to friction when a sign ${when}`, () => {
      expect(() => rotor('-sign(angularVelocity)', fields).to(2)).to.throw(/"force-0".*without end.*friction/);
    });
  }

  for (const torque of ['1 / angle', 'log(1 - t)', 'sqrt(1 - t)', '1 / (1 - t)', 'tan(t)', 'exp(exp(10 * t))', '1 / 0'])
    it(`is named when ${torque} is not finite`, () => {
      expect(() => rotor(torque).to(2)).to.throw(/"force-0".*finite/);
    });

  it('holds a servo at its end stop for as long as it presses there', () => {
    const carts = [{ id: 'servo', maxPosition: 0 }];
    const run = start({
      carts,
      pendulums: [{ cart: 'servo' }],
      forces: [{ cart: 'servo', acceleration: '0.505 - t' }],
    });
    expect(run.to(0.5).state().carts[0]).to.include({ position: 0, velocity: 0 });
    expect(run.to(1.505).state().carts[0].position).to.be.closeTo(-100 / 6, 1e-9);
  });

  it('drives a motor, whose current follows at once and can be read', () => {
    const pendulums = [
      { friction: 100, motor: { resistance: 2, torqueConstant: 0.1 } },
      { pivotX: 500, length: 100, gravity: 0 },
    ];
    const forces = [
      { pendulum: 1, torque: 'exp(current[0])' },
      { pendulum: 0, voltage: '2 * t' },
    ];
    const state = start({ pendulums, forces }).to(1).state();
    expect(state.pendulums[0].current).to.equal(1);
    expect(state.pendulums[1].angularVelocity).to.be.closeTo(Math.E - 1, 1e-13);
    expect(state.energy.supplyWork).to.be.closeTo(2 / 3, 1e-13);
  });

  it('drives a hoist', () => {
    const run = start({ pendulums: [{}], forces: [{ pendulum: 0, hoistAcceleration: '(60 - length) / 100' }] });
    expect(bobAt(run, 2).length).to.be.closeTo(60 - 10 * Math.cos(2), 1e-11);
  });
});

it('names an exp that overflows', () => {
  const forces = [{ pendulum: 0, torque: '0.01 / (1 + exp(30 * x))' }];
  const run = () => EngineRun.start({ pendulums: [{ length: 100, angle: -0.5 }], forces }).to(2);
  expect(run).to.throw('an exp that is too large');
});
